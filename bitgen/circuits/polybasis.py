"""Arithmetic in the polynomial basis of a given modulus."""

from functools import cached_property

from bitgen.circuits.basis import Basis
from bitgen.circuits.linear import apply_map
from bitgen.circuits.polymul import ProductPlan, polymul
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ONE, ZERO, Circuit, Wires
from bitgen.ir.program import Kind
from bitgen.reference import polynomial
from bitgen.reference.field import BinaryField
from bitgen.reference.normal import normal_basis


class PolynomialBasis(Basis):
    """Bit i is the coefficient of z^i. Elements and factors are the same."""

    def __init__(self, field: BinaryField, plan: ProductPlan) -> None:
        self.m = field.m
        self._field = field
        self._plan = plan

    @property
    def one(self) -> Wires:
        return [ONE] + [ZERO] * (self.m - 1)

    def convert(self, builder: Builder, bits: Wires, wanted: Kind) -> Wires:
        return bits

    def multiply(self, builder: Builder, a: Wires, b: Wires, wanted: Kind) -> Wires:
        return builder.call(self._product, a, b)

    def frobenius(self, builder: Builder, element: Wires, power: int) -> Wires:
        for _ in range(power % self.m):
            element = builder.call(self._squaring, element)
        return element

    def normal_coordinates(self, builder: Builder, element: Wires) -> Wires:
        return apply_map(builder, normal_basis(self._field).to_normal, element, self.m)

    @cached_property
    def _product(self) -> Circuit:
        builder = Builder("mulmod", a=self.m, b=self.m)
        product = builder.call(polymul(self.m, self._plan), *builder.inputs.values())
        return builder.finish(out=self._reduce(builder, product))

    @cached_property
    def _squaring(self) -> Circuit:
        builder = Builder("squaremod", a=self.m)
        return builder.finish(out=apply_map(builder, self._field.frobenius(1), builder.inputs["a"], self.m))

    def _reduce(self, builder: Builder, product: Wires) -> Wires:
        """Long division, from the top coefficient down."""
        coefficients = list(product)
        taps = polynomial.exponents(self._field.modulus)[1:]
        while len(coefficients) > self.m:
            top = coefficients.pop()
            for tap in taps:
                place = len(coefficients) - self.m + tap
                coefficients[place] = builder.xor(coefficients[place], top)
        return coefficients
