"""A discrete-logarithm problem. Every `Problem` that exists has passed its checks."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from bitgen.errors import InputError, quote
from bitgen.fields import field_from_exponents
from ecdlp.curves import Affine, BinaryCurve, Curve, PrimeCurve
from ecdlp.integers import is_prime

MAX_PRIME_BITS = 521


@dataclass(frozen=True, kw_only=True)
class Problem:
    """Find k with Q = [k]P. `ecdlp.load` makes these."""

    kind: str
    modulus: tuple[int, ...] | None = None
    p: int | None = None
    a: int
    b: int
    P: Affine
    Q: Affine
    order: int
    cofactor: int | None = None
    name: str | None = None
    solution: int | None = None
    source: str | None = None
    note: str | None = None

    def __post_init__(self) -> None:
        curve = self._curve
        for name, value in (("a", self.a), ("b", self.b)):
            check_element(curve, name, value)
        if curve.is_singular:
            raise InputError("the curve is singular: its discriminant is 0")
        check_point(curve, "P", self.P)
        check_point(curve, "Q", self.Q)
        if self.order < 1:
            raise InputError(f"the order must be positive, not {quote(self.order)}")
        if self.cofactor is not None and self.cofactor < 1:
            raise InputError(f"the cofactor must be positive, not {quote(self.cofactor)}")
        if curve.multiply(self.order, self.P) is not None:
            raise InputError(f"the order is wrong: [{self.order:#x}]P is not the point at infinity")

    @property
    def m(self) -> int | None:
        """The degree of a binary field."""
        return max(self.modulus) if self.modulus else None

    @cached_property
    def _curve(self) -> Curve:
        if self.kind == "binary" and self.modulus is not None:
            return BinaryCurve(field_from_exponents(self.modulus), self.a, self.b)
        if self.kind != "prime" or self.p is None:
            raise InputError("a problem is of kind 'binary' with a modulus, or of kind 'prime' with p")
        if self.p.bit_length() > MAX_PRIME_BITS:
            raise InputError(f"p has {self.p.bit_length()} bits, and the limit is {MAX_PRIME_BITS}")
        if self.p < 3 or not is_prime(self.p):
            raise InputError(f"p must be an odd prime, and {quote(self.p)} is not")
        return PrimeCurve(self.p, self.a, self.b)

    def to_dict(self) -> dict[str, object]:
        """The form that `ecdlp.load` reads, ready for JSON."""
        numbers = {"p": self.p, "a": self.a, "b": self.b, "order": self.order, "cofactor": self.cofactor}
        numbers |= {"Px": self.P[0], "Py": self.P[1], "Qx": self.Q[0], "Qy": self.Q[1], "solution": self.solution}
        entries = {
            "name": self.name,
            "kind": self.kind,
            "m": self.m,
            "modulus": self.modulus and list(self.modulus),
            **{key: hex(number) for key, number in numbers.items() if number is not None},
            "source": self.source,
            "note": self.note,
        }
        return {key: value for key, value in entries.items() if value is not None}


def curve_of(problem: Problem) -> Curve:
    return problem._curve


def check_element(curve: Curve, name: str, value: int) -> None:
    if not 0 <= value < curve.field_size:
        bound = f"2^{curve.field.m}" if isinstance(curve, BinaryCurve) else "p"
        raise InputError(f"{name} is not a field element: it must be at least 0 and below {bound}")


def check_point(curve: Curve, name: str, point: Affine) -> None:
    for axis, value in zip("xy", point, strict=True):
        check_element(curve, f"the {axis} of {name}", value)
    if not curve.contains(point):
        raise InputError(f"{name} is not on the curve")
