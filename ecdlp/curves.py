"""Affine curve arithmetic on Python integers: slow, plain, and the judge of every kernel."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from bitgen.reference.field import BinaryField

Affine = tuple[int, int]
Point = Affine | None  # None is infinity


class Curve(ABC):
    @property
    @abstractmethod
    def field_size(self) -> int: ...

    @property
    @abstractmethod
    def is_singular(self) -> bool: ...

    @abstractmethod
    def contains(self, point: Affine) -> bool: ...

    @abstractmethod
    def _opposite(self, point: Affine) -> Affine: ...

    @abstractmethod
    def _chord(self, first: Affine, second: Affine) -> Affine:
        """The sum of two points that are not opposite."""

    def negate(self, point: Point) -> Point:
        return point and self._opposite(point)

    def add(self, first: Point, second: Point) -> Point:
        if first is None or second is None:
            return first or second
        return None if second == self._opposite(first) else self._chord(first, second)

    def multiply(self, scalar: int, point: Point) -> Point:
        """For a scalar of 0 or more."""
        total = None
        for digit in f"{scalar:b}":
            total = self.add(total, total)
            if digit == "1":
                total = self.add(total, point)
        return total


@dataclass(frozen=True)
class BinaryCurve(Curve):
    """y² + xy = x³ + ax² + b."""

    field: BinaryField
    a: int
    b: int

    @property
    def field_size(self) -> int:
        return 1 << self.field.m

    @property
    def is_singular(self) -> bool:
        return self.b == 0

    @property
    def is_koblitz(self) -> bool:
        return self.a in (0, 1) and self.b == 1

    def contains(self, point: Affine) -> bool:
        x, y = point
        return self.field.mul(y, x ^ y) == self.field.mul(self.field.square(x), x ^ self.a) ^ self.b

    def frobenius(self, point: Point, power: int = 1) -> Point:
        squarings = self.field.frobenius(power)
        return point and (squarings(point[0]), squarings(point[1]))

    def _opposite(self, point: Affine) -> Affine:
        return point[0], point[0] ^ point[1]

    def _chord(self, first: Affine, second: Affine) -> Affine:
        field, (x1, y1), (x2, y2) = self.field, first, second
        rise, run = (field.square(x1) ^ y1, x1) if x1 == x2 else (y1 ^ y2, x1 ^ x2)
        slope = field.mul(rise, field.inverse(run))
        x3 = field.square(slope) ^ slope ^ x1 ^ x2 ^ self.a
        return x3, field.mul(slope, x1 ^ x3) ^ x3 ^ y1


@dataclass(frozen=True)
class PrimeCurve(Curve):
    """y² = x³ + ax + b."""

    p: int
    a: int
    b: int

    @property
    def field_size(self) -> int:
        return self.p

    @property
    def is_singular(self) -> bool:
        return (4 * self.a**3 + 27 * self.b**2) % self.p == 0

    def contains(self, point: Affine) -> bool:
        x, y = point
        return (y * y - x**3 - self.a * x - self.b) % self.p == 0

    def _opposite(self, point: Affine) -> Affine:
        return point[0], -point[1] % self.p

    def _chord(self, first: Affine, second: Affine) -> Affine:
        (x1, y1), (x2, y2) = first, second
        rise, run = (3 * x1 * x1 + self.a, 2 * y1) if x1 == x2 else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, self.p) % self.p
        x3 = (slope * slope - x1 - x2) % self.p
        return x3, (slope * (x1 - x3) - y1) % self.p
