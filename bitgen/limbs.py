"""Batches of field elements as uint64 arrays: a row for each element, low limb first."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bitgen.reference.linear import LinearMap

Limbs = NDArray[np.uint64]


def count(bits: int) -> int:
    return (bits + 63) // 64


def from_ints(values: Iterable[int], bits: int) -> Limbs:
    size = 8 * count(bits)
    packed = b"".join(value.to_bytes(size, "little") for value in values)
    return np.frombuffer(packed, "<u8").astype(np.uint64).reshape(-1, count(bits))


def to_ints(rows: Limbs) -> list[int]:
    packed, size = rows.astype("<u8").tobytes(), 8 * rows.shape[1]
    return [int.from_bytes(packed[start : start + size], "little") for start in range(0, len(packed), size)]


def apply_map(linear_map: LinearMap, rows: Limbs) -> Limbs:
    """The image of each row under a square map."""
    row_bytes = np.ascontiguousarray(rows, "<u8").view(np.uint8)
    images = np.zeros(rows.shape, np.uint64)
    for position, table in enumerate(_byte_tables(linear_map)):
        images ^= table[row_bytes[:, position]]
    return images


@lru_cache(maxsize=16)
def _byte_tables(linear_map: LinearMap) -> list[Limbs]:
    return [from_ints(table, len(linear_map.columns)) for table in linear_map.byte_tables]
