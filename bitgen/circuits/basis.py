"""What a basis must supply for field programs to be lowered onto it."""

from abc import ABC, abstractmethod

from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ONE, ZERO, Circuit, Wires
from bitgen.ir.program import Kind
from bitgen.reference.encoding import Encoding
from bitgen.targets import Goal


class Basis(ABC):
    """Elements are m wires. A basis whose multiplier reads another form keeps factors in that form."""

    def __init__(self, encoding: Encoding, goal: Goal) -> None:
        self.encoding = encoding
        self.field = encoding.field
        self.m = encoding.field.m
        self.goal = goal

    def constant(self, value: int, wanted: Kind) -> Wires:
        bits = (self.encoding.factor if wanted is Kind.FACTOR else self.encoding.element).inverse(value)
        return [ONE if bits >> i & 1 else ZERO for i in range(self.m)]

    @abstractmethod
    def convert(self, builder: Builder, bits: Wires, wanted: Kind) -> Wires:
        """Turn an element into a factor, or a factor into an element."""

    @abstractmethod
    def multiply(self, builder: Builder, a: Wires, b: Wires, wanted: Kind) -> Wires:
        """The product of two factors, as an element or as a factor."""

    @abstractmethod
    def frobenius(self, builder: Builder, element: Wires, power: int) -> Wires: ...

    @abstractmethod
    def normal_coordinates(self, builder: Builder, element: Wires) -> Wires: ...


class NormalForm(Basis):
    """Any normal basis: squaring is free rewiring, and products go through a polynomial basis."""

    @property
    @abstractmethod
    def multprep(self) -> Circuit:
        """From an element to a factor."""

    @property
    @abstractmethod
    def unprep(self) -> Circuit:
        """From a factor to an element."""

    @property
    @abstractmethod
    def ppn(self) -> Circuit:
        """The product of two factors, as an element."""

    @property
    @abstractmethod
    def ppp(self) -> Circuit:
        """The product of two factors, as a factor."""

    def convert(self, builder: Builder, bits: Wires, wanted: Kind) -> Wires:
        return builder.call(self.multprep if wanted is Kind.FACTOR else self.unprep, bits)

    def multiply(self, builder: Builder, a: Wires, b: Wires, wanted: Kind) -> Wires:
        return builder.call(self.ppp if wanted is Kind.FACTOR else self.ppn, a, b)

    def frobenius(self, builder: Builder, element: Wires, power: int) -> Wires:
        return [element[(i - power) % self.m] for i in range(self.m)]

    def normal_coordinates(self, builder: Builder, element: Wires) -> Wires:
        return element
