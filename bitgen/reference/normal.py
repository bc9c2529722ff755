"""Normal bases: bit i of an element's coordinates is the coefficient of β^(2^i)."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

from bitgen.reference.field import BinaryField
from bitgen.reference.linear import LinearMap


@dataclass(frozen=True)
class NormalBasis:
    generator: int
    to_normal: LinearMap
    from_normal: LinearMap


def type2_indices(m: int) -> list[int]:
    """For each i below m, the k in 1…m with 2^i = ±k modulo 2m + 1."""
    return [min(residue, 2 * m + 1 - residue) for residue in (pow(2, i, 2 * m + 1) for i in range(m))]


def has_type2_basis(m: int) -> bool:
    # If ±2^i reaches every nonzero residue, all are units, so 2m + 1 is also prime.
    return len(set(type2_indices(m))) == m


@lru_cache(maxsize=32)
def normal_basis(field: BinaryField) -> NormalBasis:
    """The type-II optimal one where it exists, with β the conjugate of ζ + 1/ζ that is least as an integer.

    Otherwise β is the first of a fixed pseudorandom sequence of elements whose conjugates are independent.
    """
    candidates = [min(_conjugates(field, _type2_generator(field)))] if has_type2_basis(field.m) else _sequence(field.m)
    for generator in candidates:
        from_normal = LinearMap(_conjugates(field, generator))
        with suppress(ZeroDivisionError):
            return NormalBasis(generator, from_normal.inverse, from_normal)
    raise AssertionError("every finite field has a normal basis")


def _sequence(m: int) -> Iterator[int]:
    """Not 1, 2, 3, …: under a sparse modulus all small elements may have trace 0."""
    for i in count():
        yield int.from_bytes(hashlib.shake_256(b"bitgen normal basis %d" % i).digest(72), "big") % 2**m


def _conjugates(field: BinaryField, element: int) -> list[int]:
    conjugates = [element]
    while len(conjugates) < field.m:
        conjugates.append(field.square(conjugates[-1]))
    return conjugates


def _type2_generator(field: BinaryField) -> int:
    """ζ + 1/ζ for a root of unity ζ of order p = 2m + 1.

    Any u is ξ + 1/ξ for a ξ whose order divides 2^m − 1 or 2^m + 1, and p divides one of those. Dickson
    polynomials raise ξ to a power without leaving the field, even when ξ lies in its quadratic extension.
    """
    p = 2 * field.m + 1
    group_order = 2**field.m - 1 if pow(2, field.m, p) == 1 else 2**field.m + 1
    for u in _sequence(field.m):
        candidate = _dickson(field, u, group_order // p)
        if candidate and not _dickson(field, candidate, p):
            return candidate
    raise AssertionError("unreachable")


def _dickson(field: BinaryField, u: int, n: int) -> int:
    """ξ^n + ξ^−n for u = ξ + 1/ξ, by a ladder."""
    low, high = 0, u
    for bit in f"{n:b}":
        middle = field.mul(low, high) ^ u
        low, high = (middle, field.square(high)) if bit == "1" else (field.square(low), middle)
    return low
