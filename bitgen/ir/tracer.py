"""Records a Python function over `Element`, `Bit` and `Count` as a field program."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from bitgen.errors import InputError, quote
from bitgen.ir import truth
from bitgen.ir.circuit import MAX_GATES
from bitgen.ir.program import Kind, Node, Op, Program, Shape


@dataclass
class _Tape:
    m: int | None  # None when the formula is to serve every degree
    nodes: dict[Node, int] = field(default_factory=dict)


class Value:
    def __init__(self, tape: _Tape, node: Node) -> None:
        self._tape = tape
        self._index = tape.nodes.setdefault(node, len(tape.nodes))
        if self._index >= MAX_GATES:
            raise InputError(f"the function makes more than {MAX_GATES:,} operations, which is the limit")

    @classmethod
    def _of(cls, op: Op, *operands: Value, constant: int = 0) -> Self:
        tape = operands[0]._tape
        if any(value._tape is not tape for value in operands):
            raise InputError("a value of another traced function was used")
        return cls(tape, Node(op, tuple(value._index for value in operands), constant))

    def _bit(self, position: int) -> Bit:
        return Bit._of(Op.BIT_OF, self, constant=position)

    def __bool__(self) -> bool:
        raise InputError("a traced value differs from lane to lane: use bit.select(a, b) in place of a branch")

    def __eq__(self, other: object) -> Any:
        raise InputError("traced values have no ==: use (a + b).is_zero() for elements, and ~(a ^ b) for bits")


class Bit(Value):
    """Has &, |, ^ and ~. The other operand may be 0 or 1."""

    def _gate(self, table: int, other: Bit | int) -> Bit:
        return Bit._of(Op.GATE, self, _as_bit(self._tape, other), constant=table)

    def __and__(self, other: Bit | int) -> Bit:
        return self._gate(truth.AND, other)

    def __or__(self, other: Bit | int) -> Bit:
        return self._gate(truth.OR, other)

    def __xor__(self, other: Bit | int) -> Bit:
        return self._gate(truth.XOR, other)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def __invert__(self) -> Bit:
        return Bit._of(Op.GATE, self, constant=truth.NOT)

    def select(self, if_true: Any, if_false: Any) -> Any:
        """Chooses in each lane between two elements, or two bits."""
        if isinstance(if_true, Element) or isinstance(if_false, Element):
            return Element._of(Op.SELECT, self, _as_element(self._tape, if_true), _as_element(self._tape, if_false))
        return self & _as_bit(self._tape, if_true)._gate(truth.XOR, if_false) ^ if_false


class Count(Value):
    def bit(self, position: int) -> Bit:
        return self._bit(position)

    def is_zero(self) -> Bit:
        return Bit._of(Op.IS_ZERO, self)

    def __le__(self, other: Count) -> Bit:
        return Bit._of(Op.AT_MOST, self, other)


class Coordinates(Value):
    def weight(self) -> Count:
        return Count._of(Op.WEIGHT, self)


class Element(Value):
    """Has +, -, *, / and **. The other operand may be an int, whose bit i is the coefficient of z^i."""

    def __add__(self, other: Element | int) -> Element:
        return Element._of(Op.ADD, self, _as_element(self._tape, other))

    def __mul__(self, other: Element | int) -> Element:
        if other is self:
            return self.square()
        return Element._of(Op.MUL, self, _as_element(self._tape, other))

    __radd__ = __sub__ = __rsub__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Element:
        return self

    def __truediv__(self, other: Element | int) -> Element:
        return self * _as_element(self._tape, other).inverse()

    def __rtruediv__(self, other: int) -> Element:
        return self.inverse() if other == 1 else self.inverse() * other

    def __pow__(self, exponent: int) -> Element:
        exponent = _as_int("an exponent", exponent)
        if exponent <= 0:
            return (self**-exponent).inverse() if exponent else _as_element(self._tape, 1)
        power = self
        for digit in f"{exponent:b}"[1:]:
            power = power.square() * self if digit == "1" else power.square()
        return power

    def frobenius(self, power: int) -> Element:
        """Square `power` times."""
        return Element._of(Op.FROBENIUS, self, constant=_as_int("a power", power))

    def square(self) -> Element:
        return self.frobenius(1)

    def inverse(self) -> Element:
        """The inverse, or 0 for 0."""
        return Element._of(Op.INVERSE, self)

    def is_zero(self) -> Bit:
        return Bit._of(Op.IS_ZERO, self)

    def bits(self) -> tuple[Bit, ...]:
        """The coefficients, lowest first."""
        assert self._tape.m, "only a formula for one degree can take an element apart"
        return tuple(self._bit(i) for i in range(self._tape.m))


def nonzero(element: Element) -> Element:
    """The element, with 0 replaced by the first element of the basis."""
    return Element._of(Op.NONZERO, element)


def normal_coordinates(element: Element) -> Coordinates:
    return Coordinates._of(Op.NORMAL, element)


def _as_int(name: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise InputError(f"{name} cannot be a {type(value).__name__}") from None


def _as_bit(tape: _Tape, value: Any) -> Bit:
    if isinstance(value, Bit):
        return value
    if _as_int("a bit", value) not in (0, 1):
        raise InputError(f"a constant bit must be 0 or 1, not {quote(value)}")
    return Bit(tape, Node(Op.GATE, constant=int(value)))


def _as_element(tape: _Tape, value: Any) -> Element:
    if isinstance(value, Element):
        return value
    if not 0 <= _as_int("an element", value) < 1 << (tape.m or 1):
        raise InputError(f"the constant {quote(value)} is not an element of the field")
    return Element(tape, Node(Op.CONSTANT, constant=int(value)))


_TRACERS = {Kind.BIT: Bit, Kind.COUNT: Count, Kind.COORDINATES: Coordinates}


def trace(
    name: str,
    formula: Callable[..., Any],
    inputs: Mapping[str, Shape],
    outputs: Mapping[str, Kind] | None = None,
    m: int | None = None,
) -> Program:
    """The formula returns one result, or a tuple of them. Without `outputs`, their shapes are inferred."""
    tape = _Tape(m)
    arguments: list[object] = []
    for position, shape in enumerate(inputs.values()):
        node = Node(Op.INPUT, constant=position)
        if isinstance(shape, int):
            arguments.append(tuple(map(Value(tape, node)._bit, range(shape))))
        else:
            arguments.append(_TRACERS.get(shape, Element)(tape, node))
    returned = formula(*arguments)
    if outputs is None:
        results = _infer_outputs(tape, returned)
    else:
        values = returned if isinstance(returned, tuple) else (returned,)
        results = [
            (port, kind, value if isinstance(value, Value) else _as_element(tape, value))
            for (port, kind), value in zip(outputs.items(), values, strict=True)
        ]
    if any(value._tape is not tape for _, _, value in results):
        raise InputError("a value of another traced function was returned")
    ports = tuple((port, shape, value._index) for port, shape, value in results)
    return Program(name, tuple(inputs.items()), tuple(tape.nodes), ports)


def _infer_outputs(tape: _Tape, returned: object) -> list[tuple[str, Shape, Value]]:
    """A flat sequence of bits is one result."""
    several = isinstance(returned, tuple | list) and any(isinstance(item, Element | Sequence) for item in returned)
    results: list[tuple[str, Shape, Value]] = []
    for position, item in enumerate(returned if isinstance(returned, tuple | list) and several else [returned]):
        port = f"out{position}" if several else "out"
        if isinstance(item, Element | Bit):
            results.append((port, Kind.ELEMENT if isinstance(item, Element) else Kind.BIT, item))
        elif isinstance(item, tuple | list) and item:
            results.append((port, len(item), Value._of(Op.GATHER, *(_as_bit(tape, bit) for bit in item))))
        else:
            raise InputError(f"a traced function returns elements, bits or lists of bits, not {quote(item)}")
    return results
