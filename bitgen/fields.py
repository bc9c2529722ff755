"""From the ways a user names a binary field to the field itself."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import index
from typing import Any

from bitgen.errors import InputError, quote
from bitgen.reference import polynomial
from bitgen.reference.field import BinaryField

MAX_DEGREE = 571
_CHALLENGE_MODULUS = (131, 13, 2, 1, 0)
_TERM = re.compile(r"(?P<one>1)|[a-z](?:(?:\^|\*\*)(?P<power>[0-9]{1,9}))?")


def parse_field(name: Any) -> BinaryField:
    """A degree, a list of exponents, a galois polynomial, or text: a degree, exponents or such as x^7+x+1."""
    if isinstance(name, str):
        name = _read_text(name)
    if hasattr(name, "nonzero_degrees"):  # a galois polynomial, whose integer value would pass for a degree
        if name.field.order != 2:
            raise InputError("the modulus must be a polynomial over GF(2)")
        name = name.nonzero_degrees
    try:
        numbers = [index(exponent) for exponent in name] if isinstance(name, Iterable) else index(name)
    except TypeError:
        raise InputError(f"a field is a polynomial, a list of exponents or a degree, not {quote(name)}") from None
    return _default_field(numbers) if isinstance(numbers, int) else field_from_exponents(numbers)


def field_from_exponents(exponents: Sequence[int]) -> BinaryField:
    if not exponents or min(exponents) < 0:
        raise InputError("the modulus needs exponents that are 0 or more, such as [131, 13, 2, 1, 0]")
    _check_degree(max(exponents))
    if len(set(exponents)) != len(exponents):
        raise InputError(f"the modulus {quote(list(exponents))} repeats an exponent")
    return _checked_field(polynomial.from_exponents(exponents))


@lru_cache(maxsize=32)
def _checked_field(modulus: int) -> BinaryField:
    if not polynomial.is_irreducible(modulus):
        raise InputError(f"the modulus {quote(polynomial.show(modulus))} is reducible, so it gives no field")
    return BinaryField(modulus)


def _check_degree(degree: int) -> None:
    if not 2 <= degree <= MAX_DEGREE:
        raise InputError(f"the field's degree must be from 2 to {MAX_DEGREE}, not {quote(degree)}")


def _read_text(text: str) -> int | list[int]:
    compact = re.sub(r"\s*([-+*^,\[\]])\s*", r"\1", text.strip().lower())
    if re.fullmatch(r"[0-9]{1,9}", compact):
        return int(compact)
    if re.fullmatch(r"\[?[0-9]{1,9}([ ,][0-9]{1,9})+\]?", compact):
        return [int(number) for number in re.findall(r"[0-9]+", compact)]
    terms = [_TERM.fullmatch(term) for term in compact.split("+")]
    if not all(terms) or len(set(re.findall("[a-z]", compact))) != 1:
        raise InputError(
            f"cannot read the field {quote(text)}: give a degree, exponents such as 7,1,0, "
            "or a polynomial such as x^7+x+1"
        )
    return [0 if term["one"] else int(term["power"] or 1) for term in terms if term]


@lru_cache(maxsize=32)
def _default_field(degree: int) -> BinaryField:
    _check_degree(degree)
    if degree == _CHALLENGE_MODULUS[0]:
        return field_from_exponents(_CHALLENGE_MODULUS)
    return _checked_field(next(filter(polynomial.is_irreducible, _sparse_polynomials(degree))))


def _sparse_polynomials(degree: int) -> Iterator[int]:
    """Trinomials, then pentanomials, each in increasing order."""
    ends = 1 << degree | 1
    # A trinomial is irreducible exactly when its mirror image is.
    yield from (ends | 1 << a for a in range(1, degree // 2 + 1))
    yield from (ends | 1 << a | 1 << b | 1 << c for a in range(3, degree) for b in range(2, a) for c in range(1, b))
