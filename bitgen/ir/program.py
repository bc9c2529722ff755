"""The field program: a formula over one binary field, free of any basis or machine.

Each lowering gives the operations its own meaning; `evaluate` gives the one that they must all agree with.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    """What a port holds."""

    ELEMENT = auto()
    FACTOR = auto()  # an element in the form that the multiplier reads, where the basis has such a form
    COORDINATES = auto()  # an element in normal basis, whatever the program's own basis
    BIT = auto()
    COUNT = auto()  # a number from 0 to m


Shape = Kind | int  # an int is that many plain bits


def width(shape: Shape, m: int) -> int:
    return shape if isinstance(shape, int) else {Kind.BIT: 1, Kind.COUNT: m.bit_length()}.get(shape, m)


class Op(Enum):
    INPUT = auto()
    CONSTANT = auto()  # an element, given in polynomial basis
    ADD = auto()
    MUL = auto()
    FROBENIUS = auto()
    INVERSE = auto()
    NONZERO = auto()
    NORMAL = auto()
    WEIGHT = auto()
    IS_ZERO = auto()
    AT_MOST = auto()
    SELECT = auto()
    BIT_OF = auto()
    GATHER = auto()
    GATE = auto()  # on bits; the constant is its truth table


class Node(NamedTuple):
    op: Op
    operands: tuple[int, ...] = ()
    constant: int = 0


@dataclass(frozen=True)
class Program:
    """An output that has an input's name overwrites it."""

    name: str
    inputs: tuple[tuple[str, Shape], ...]
    nodes: tuple[Node, ...]
    outputs: tuple[tuple[str, Shape, int], ...]
