"""The forms in which a user may give a batch, to and from arrays of limbs."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from bitgen import limbs
from bitgen.errors import InputError, quote
from bitgen.limbs import Limbs
from bitgen.reference import polynomial
from bitgen.reference.field import BinaryField
from bitgen.runtime.batch import Blocks


class Sliced:
    """A batch that stays bitsliced between calls. `Field.slice` makes one."""

    def __init__(self, blocks: Blocks, field: BinaryField | None) -> None:
        self._blocks = blocks
        self._field = field

    def __len__(self) -> int:
        return len(self._blocks)

    def limbs(self) -> Limbs:
        """A uint64 array with a row for each value, low limb first."""
        return self._blocks.to_limbs()

    def ints(self) -> list[int]:
        return limbs.to_ints(self.limbs())

    def __repr__(self) -> str:
        return f"<{len(self):,} sliced values of {self._blocks.words.shape[1]} bits>"


def is_galois(batch: object) -> bool:
    return isinstance(batch, np.ndarray) and hasattr(type(batch), "irreducible_poly")


def _is_over(batch: Any, field: BinaryField) -> bool:
    kind = type(batch)
    return is_galois(batch) and kind.characteristic == 2 and int(kind.irreducible_poly) == field.modulus


def read_batch(name: str, batch: Any, bits: int, field: BinaryField | None, target: str) -> Limbs | Blocks:
    """Checked and contiguous. `field` is None for plain bits."""
    if isinstance(batch, Sliced):
        blocks = batch._blocks
        if blocks.words.shape[1] != bits or (field and batch._field != field):
            raise InputError(f"{name} was sliced for another field or width")
        return blocks if blocks.target == target else Blocks.from_limbs(target, blocks.to_limbs(), bits)
    if is_galois(batch):
        if field and not _is_over(batch, field):
            raise InputError(f"{name} is a galois array of another field: ours is {polynomial.show(field.modulus)}")
        batch = batch.view(np.ndarray).reshape(-1)
    if not isinstance(batch, np.ndarray):
        if not isinstance(batch, Sequence) or isinstance(batch, str):
            raise InputError(f"{name} must be a batch, such as a list of ints, not {quote(batch)}")
        return _from_ints(name, batch, bits)
    if batch.ndim == 1:
        is_one_limb = bits <= 64 and batch.dtype.kind in "iu" and batch.min(initial=0) >= 0
        return _in_range(name, batch[:, None], bits) if is_one_limb else _from_ints(name, batch.tolist(), bits)
    if batch.dtype != np.uint64 or batch.shape[1:] != (limbs.count(bits),):
        wanted = f"uint64 of shape (n, {limbs.count(bits)})"
        raise InputError(f"{name} is {batch.dtype} of shape {batch.shape}, and an array of limbs is {wanted}")
    return _in_range(name, batch, bits)


def _out_of_range(name: str, index: int, bits: int) -> InputError:
    return InputError(f"{name}[{index}] is out of range: it must be at least 0 and below 2^{bits}")


def _in_range(name: str, array: Any, bits: int) -> Limbs:
    rows: Limbs = np.require(array, np.uint64, ("C", "A", "E"))
    limit = np.uint64((1 << (bits - 1) % 64 + 1) - 1)
    if len(rows) and rows[:, -1].max() > limit:
        raise _out_of_range(name, int(np.argmax(rows[:, -1] > limit)), bits)
    return rows


def _from_ints(name: str, values: Sequence[Any], bits: int) -> Limbs:
    try:
        return _in_range(name, limbs.from_ints(map(operator.index, values), bits), bits)
    except (TypeError, OverflowError):
        for index, value in enumerate(values):
            if not isinstance(value, int | np.integer):
                raise InputError(f"{name}[{index}] must be an integer, not {quote(value)}") from None
            if not 0 <= int(value) < 1 << bits:
                raise _out_of_range(name, index, bits) from None
        raise


def like(model: Any, result: Limbs | Blocks, bits: int, field: BinaryField | None) -> Any:
    """The result in the form of the batch `model`."""
    if isinstance(result, Blocks):
        return Sliced(result, field)
    if not isinstance(model, np.ndarray):
        return tuple(limbs.to_ints(result)) if isinstance(model, tuple) else limbs.to_ints(result)
    if model.ndim == 2 and not is_galois(model):
        return result
    if model.dtype.kind in "iu" and bits <= 64:
        values = result[:, 0].astype(model.dtype if (1 << bits) - 1 <= np.iinfo(model.dtype).max else np.uint64)
    else:
        values = np.array(limbs.to_ints(result), dtype=object)
    values = values.reshape(model.shape)
    return type(model)(values, dtype=model.dtype) if field and _is_over(model, field) else values
