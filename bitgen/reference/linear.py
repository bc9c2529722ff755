"""Linear maps over GF(2) on bit vectors held in integers."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property


class LinearMap:
    """The map that takes bit i to `columns[i]`."""

    def __init__(self, columns: Iterable[int]) -> None:
        self.columns = tuple(columns)

    @cached_property
    def byte_tables(self) -> list[list[int]]:
        """For each byte of the argument, the images of its values."""
        tables = []
        for start in range(0, len(self.columns), 8):
            table = [0]
            for column in self.columns[start : start + 8]:
                table += [entry ^ column for entry in table]
            tables.append(table)
        return tables

    def __call__(self, vector: int) -> int:
        tables = self.byte_tables
        image = 0
        for table, byte in zip(tables, vector.to_bytes(len(tables), "little"), strict=True):
            image ^= table[byte]
        return image

    @cached_property
    def inverse(self) -> LinearMap:
        """The inverse of a square map, by Gauss-Jordan elimination."""
        size = len(self.columns)
        # The low half of a pair is an image, the high half an argument that gives it.
        pairs = [column | 1 << size + i for i, column in enumerate(self.columns)]
        for bit in range(size):
            mask = 1 << bit
            found = next((i for i in range(bit, size) if pairs[i] & mask), None)
            if found is None:
                raise ZeroDivisionError("the linear map is singular")
            pivot = pairs[found]
            pairs[found] = pairs[bit]
            pairs = [pair ^ pivot if pair & mask else pair for pair in pairs]
            pairs[bit] = pivot
        return LinearMap(pair >> size for pair in pairs)
