"""The field program: a formula over one binary field, free of any degree, basis or machine.

A program is written as a Python function over `Element`, `Bit` and `Count`, and traced once. Each lowering
gives the operations its own meaning.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Self


class Kind(Enum):
    """What a port holds."""

    ELEMENT = auto()
    FACTOR = auto()  # an element in the form that the multiplier reads, where the basis has such a form
    BIT = auto()
    COUNT = auto()  # a number from 0 to m


class Op(Enum):
    INPUT = auto()
    CONSTANT = auto()
    ADD = auto()
    MUL = auto()
    FROBENIUS = auto()
    INVERSE = auto()
    NONZERO = auto()
    WEIGHT = auto()
    IS_ZERO = auto()
    COUNT_BIT = auto()
    AT_MOST = auto()
    SELECT = auto()
    AND = auto()
    OR = auto()
    NOT = auto()


class Node(NamedTuple):
    op: Op
    operands: tuple[int, ...] = ()
    constant: int = 0


@dataclass(frozen=True)
class Program:
    """The first nodes are the inputs. An output that has an input's name overwrites it."""

    name: str
    inputs: tuple[tuple[str, Kind], ...]
    nodes: tuple[Node, ...]
    outputs: tuple[tuple[str, Kind, int], ...]


@dataclass(frozen=True, eq=False)
class Value:
    nodes: dict[Node, int]
    index: int

    @classmethod
    def _of(cls, op: Op, *operands: Value, constant: int = 0) -> Self:
        return cls._append(operands[0].nodes, Node(op, tuple(value.index for value in operands), constant))

    @classmethod
    def _append(cls, nodes: dict[Node, int], node: Node) -> Self:
        return cls(nodes, nodes.setdefault(node, len(nodes)))

    def __bool__(self) -> bool:
        raise TypeError("a traced value differs from lane to lane: use Bit.select in place of a branch")


class Bit(Value):
    def __and__(self, other: Bit) -> Bit:
        return Bit._of(Op.AND, self, other)

    def __or__(self, other: Bit) -> Bit:
        return Bit._of(Op.OR, self, other)

    def __invert__(self) -> Bit:
        return Bit._of(Op.NOT, self)

    def select(self, if_true: Element, if_false: Element) -> Element:
        return Element._of(Op.SELECT, self, if_true, if_false)


class Count(Value):
    def bit(self, position: int) -> Bit:
        return Bit._of(Op.COUNT_BIT, self, constant=position)

    def is_zero(self) -> Bit:
        return Bit._of(Op.IS_ZERO, self)

    def __le__(self, other: Count) -> Bit:
        return Bit._of(Op.AT_MOST, self, other)


class Element(Value):
    def constant(self, value: int) -> Element:
        """0 or 1 of the same field."""
        if value not in (0, 1):
            raise ValueError("only 0 and 1 mean the same in every basis")
        return Element._append(self.nodes, Node(Op.CONSTANT, constant=value))

    def __add__(self, other: Element) -> Element:
        return Element._of(Op.ADD, self, other)

    def __mul__(self, other: Element) -> Element:
        return Element._of(Op.MUL, self, other)

    def frobenius(self, power: int) -> Element:
        """Square `power` times."""
        return Element._of(Op.FROBENIUS, self, constant=power)

    def square(self) -> Element:
        return self.frobenius(1)

    def inverse(self) -> Element:
        """The inverse, or 0 for 0."""
        return Element._of(Op.INVERSE, self)

    def nonzero(self) -> Element:
        """This element, with 0 replaced by whichever other element is cheapest."""
        return Element._of(Op.NONZERO, self)

    def is_zero(self) -> Bit:
        return Bit._of(Op.IS_ZERO, self)

    def weight(self) -> Count:
        """The Hamming weight in normal basis."""
        return Count._of(Op.WEIGHT, self)


_TRACERS = {Kind.ELEMENT: Element, Kind.FACTOR: Element, Kind.BIT: Bit, Kind.COUNT: Count}


def trace(
    name: str,
    formula: Callable[..., Value | tuple[Value, ...]],
    inputs: Mapping[str, Kind],
    outputs: Mapping[str, Kind],
) -> Program:
    """Record what `formula` does to its arguments. It returns the outputs in order."""
    nodes: dict[Node, int] = {}
    arguments = [_TRACERS[kind]._append(nodes, Node(Op.INPUT, constant=i)) for i, kind in enumerate(inputs.values())]
    returned = formula(*arguments)
    values = returned if isinstance(returned, tuple) else (returned,)
    results = []
    for (port, kind), value in zip(outputs.items(), values, strict=True):
        if not isinstance(value, _TRACERS[kind]):
            raise TypeError(f"output {port} of {name} must be a {_TRACERS[kind].__name__}")
        results.append((port, kind, value.index))
    return Program(name, tuple(inputs.items()), tuple(nodes), tuple(results))
