"""GF(2^m) in polynomial basis."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from bitgen.reference import polynomial
from bitgen.reference.linear import LinearMap


@dataclass(frozen=True)
class BinaryField:
    """GF(2)[z] modulo an irreducible polynomial."""

    modulus: int
    _frobenius_maps: dict[int, LinearMap] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def m(self) -> int:
        return self.modulus.bit_length() - 1

    @cached_property
    def overflow(self) -> LinearMap:
        """Takes the coefficients of z^m and up in a product to their remainder."""
        return LinearMap(polynomial.remainder(1 << self.m + i, self.modulus) for i in range(self.m - 1))

    def reduce(self, product: int) -> int:
        high = product >> self.m
        return product ^ high << self.m ^ self.overflow(high)

    def mul(self, a: int, b: int) -> int:
        return self.reduce(polynomial.multiply(a, b))

    def square(self, a: int) -> int:
        return self.reduce(polynomial.square(a))

    def frobenius(self, power: int) -> LinearMap:
        """The map that squares `power` times."""
        if power not in self._frobenius_maps:
            image_of_z = 0b10
            for _ in range(power % self.m):
                image_of_z = self.square(image_of_z)
            columns = [1]
            while len(columns) < self.m:
                columns.append(self.mul(columns[-1], image_of_z))
            self._frobenius_maps[power] = LinearMap(columns)
        return self._frobenius_maps[power]

    def inverse(self, a: int) -> int:
        """Extended Euclid."""
        if a == 0:
            raise ZeroDivisionError("0 has no inverse")
        u, v, u_over_a, v_over_a = a, self.modulus, 1, 0
        while u != 1:
            excess = u.bit_length() - v.bit_length()
            if excess < 0:
                u, v, u_over_a, v_over_a, excess = v, u, v_over_a, u_over_a, -excess
            u ^= v << excess
            u_over_a ^= v_over_a << excess
        return u_over_a
