"""Arithmetic in the polynomial basis of any modulus, and in a normal basis by way of it."""

from collections.abc import Callable
from functools import cached_property

from bitgen.circuits.basis import Basis, NormalForm
from bitgen.circuits.linear import linear_circuit, paar
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ZERO, Circuit, Wires
from bitgen.ir.program import Kind
from bitgen.passes.simplify import simplify
from bitgen.products.planner import polymul
from bitgen.reference import polynomial
from bitgen.reference.encoding import normal_encoding, polynomial_encoding
from bitgen.reference.field import BinaryField
from bitgen.reference.linear import LinearMap
from bitgen.reference.normal import normal_basis
from bitgen.targets import Goal

_MOST_TERMS_FOR_DIVISION = 16
_MOST_SQUARINGS_AT_ONCE = 4
_LARGE_MAP = 4000  # gates; several such maps would take long to build


class PolynomialBasis(Basis):
    """Bit i is the coefficient of z^i. Elements and factors are the same."""

    def __init__(self, field: BinaryField, goal: Goal) -> None:
        super().__init__(polynomial_encoding(field), goal)
        self._squarings: dict[int, Circuit] = {}

    def convert(self, builder: Builder, bits: Wires, wanted: Kind) -> Wires:
        return bits

    def multiply(self, builder: Builder, a: Wires, b: Wires, wanted: Kind) -> Wires:
        return builder.call(self.product, a, b)

    def frobenius(self, builder: Builder, element: Wires, power: int) -> Wires:
        power %= self.m
        while power:
            # Under a trinomial, or a dense modulus, one map for several squarings beats repeating one.
            most = _MOST_SQUARINGS_AT_ONCE if self._squaring(1).gate_count < _LARGE_MAP else 1
            counts = range(1, min(power, most) + 1)
            count = min(counts, key=lambda count: self._squaring(count).gate_count / count)
            element = builder.call(self._squaring(count), element)
            power -= count
        return element

    def normal_coordinates(self, builder: Builder, element: Wires) -> Wires:
        return builder.call(self.to_normal, element)

    @cached_property
    def to_normal(self) -> Circuit:
        return linear_circuit("to_normal", normal_basis(self.field).to_normal, self.m)

    @cached_property
    def from_normal(self) -> Circuit:
        return linear_circuit("from_normal", normal_basis(self.field).from_normal, self.m)

    @cached_property
    def reduction(self) -> Circuit:
        columns = [*self.encoding.element.columns, *self.field.overflow.columns]
        return self._cheapest("reduce", LinearMap(columns), lambda bits: bits)

    @cached_property
    def product(self) -> Circuit:
        builder = Builder("mulmod", a=self.m, b=self.m)
        product = builder.call(polymul(self.m, self.goal), *builder.inputs.values())
        return builder.finish(out=builder.call(self.reduction, product))

    def _squaring(self, count: int) -> Circuit:
        if count not in self._squarings:
            name, linear_map = f"square{count}", self.field.frobenius(count)
            self._squarings[count] = (
                self._cheapest(name, linear_map, lambda bits: [w for bit in bits for w in (bit, ZERO)][:-1])
                if count == 1
                else linear_circuit(name, linear_map, self.m)
            )
        return self._squarings[count]

    def _cheapest(self, name: str, linear_map: LinearMap, dividend: Callable[[Wires], Wires]) -> Circuit:
        """The map as a matrix, or as the remainder of a long division."""
        candidates = [linear_circuit(name, linear_map, self.m)]
        if self.field.modulus.bit_count() <= _MOST_TERMS_FOR_DIVISION:
            builder = Builder(name, a=len(linear_map.columns))
            candidates.append(simplify(builder.finish(out=self._remainder(builder, dividend(builder.inputs["a"])))))
        return min(candidates, key=lambda circuit: circuit.gate_count)

    def _remainder(self, builder: Builder, dividend: Wires) -> Wires:
        """Find the quotient from the top down; then its product with the modulus has pairs to share."""
        m, taps = self.m, polynomial.exponents(self.field.modulus)[1:]
        quotient = list(dividend[m:])
        for i in reversed(range(m - 1)):
            quotient[i] = builder.parity([quotient[i], *(quotient[i + m - tap] for tap in taps if i + 1 < tap)])
        present = sum(1 << i for i, wire in enumerate(quotient) if wire != ZERO)
        rows = [present & sum(1 << i - tap for tap in taps if tap <= i) for i in range(m)]
        return builder.add(dividend[:m], paar(builder, rows, quotient))


class GeneralNormalBasis(NormalForm):
    """For degrees without a type-II basis. Factors are in polynomial basis, a dense linear map away."""

    def __init__(self, polynomial_basis: PolynomialBasis) -> None:
        super().__init__(normal_encoding(polynomial_basis.field), polynomial_basis.goal)
        self._polynomial = polynomial_basis

    @property
    def multprep(self) -> Circuit:
        return self._polynomial.from_normal

    @property
    def unprep(self) -> Circuit:
        return self._polynomial.to_normal

    @property
    def ppp(self) -> Circuit:
        return self._polynomial.product

    @cached_property
    def ppn(self) -> Circuit:
        builder = Builder("ppn", a=self.m, b=self.m)
        return builder.finish(out=builder.call(self.unprep, builder.call(self.ppp, *builder.inputs.values())))
