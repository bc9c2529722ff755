"""What a basis must supply for field programs to be lowered onto it."""

from abc import ABC, abstractmethod

from bitgen.ir.builder import Builder
from bitgen.ir.circuit import Wires
from bitgen.ir.program import Kind


class Basis(ABC):
    """Elements are m wires. A basis whose multiplier reads another form keeps factors in that form."""

    m: int

    @property
    @abstractmethod
    def one(self) -> Wires: ...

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
