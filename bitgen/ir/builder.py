"""Builds circuits gate by gate, folding constants and sharing identical gates on the way."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, reduce
from itertools import chain, zip_longest

from bitgen.ir import truth
from bitgen.ir.circuit import FIRST_INPUT, ONE, ZERO, Call, Circuit, Gate, Port, Wire, Wires, split


class Builder:
    def __init__(self, name: str, /, **input_widths: int) -> None:
        self._name = name
        self._ports = tuple(Port(*item) for item in input_widths.items())
        self._next = FIRST_INPUT + sum(input_widths.values())
        self._nodes: list[Gate | Call] = []
        self._known: dict[Gate, Wire] = {}
        self.inputs = split(self._ports, range(FIRST_INPUT, self._next))

    @classmethod
    def like(cls, circuit: Circuit) -> Builder:
        """A builder with this circuit's name and input wires."""
        return cls(circuit.name, **dict(circuit.inputs))

    def gate(self, table: int, *operands: Wire) -> Wire:
        distinct = sorted({wire for wire in operands if wire > ONE})
        pattern = tuple(wire if wire <= ONE else FIRST_INPUT + distinct.index(wire) for wire in operands)
        table, used = _specialise(table, pattern)
        if not used:
            return ONE if table else ZERO
        if len(used) == 1 and table == truth.COPY:
            return distinct[used[0]]
        return self._add(Gate(table, tuple(distinct[i] for i in used)))

    def _add(self, gate: Gate) -> Wire:
        wire = self._known.setdefault(gate, self._next)
        if wire == self._next:
            self._nodes.append(gate)
            self._next += 1
        return wire

    def _symmetric(self, table: int, a: Wire, b: Wire) -> Wire:
        if a > b:
            a, b = b, a
        # Nearly every gate takes this short cut past folding.
        return self._add(Gate(table, (a, b))) if ONE < a < b else self.gate(table, a, b)

    def xor(self, a: Wire, b: Wire) -> Wire:
        return self._symmetric(truth.XOR, a, b)

    def and_(self, a: Wire, b: Wire) -> Wire:
        return self._symmetric(truth.AND, a, b)

    def or_(self, a: Wire, b: Wire) -> Wire:
        return self._symmetric(truth.OR, a, b)

    def and_not(self, a: Wire, b: Wire) -> Wire:
        return self.gate(truth.AND_NOT, a, b)

    def not_(self, a: Wire) -> Wire:
        return self.gate(truth.NOT, a)

    def select(self, condition: Wire, if_true: Wire, if_false: Wire) -> Wire:
        return self.xor(if_false, self.and_(condition, self.xor(if_true, if_false)))

    def parity(self, wires: Iterable[Wire]) -> Wire:
        return reduce(self.xor, wires, ZERO)

    def any(self, wires: Iterable[Wire]) -> Wire:
        return reduce(self.or_, wires, ZERO)

    def add(self, f: Wires, g: Wires, shift: int = 0) -> list[Wire]:
        """The coefficients of f + t^shift·g."""
        return [self.xor(a, b) for a, b in zip_longest(f, [ZERO] * shift + list(g), fillvalue=ZERO)]

    def call(self, callee: Circuit, *arguments: Wires) -> Wires:
        """The callee's result wires. The arguments are its inputs, in order."""
        operands = tuple(chain.from_iterable(arguments))
        if len(operands) != len(callee.input_wires):
            raise ValueError(f"{callee.name} takes {len(callee.input_wires)} bits, not {len(operands)}")
        self._nodes.append(Call(callee, operands))
        self._next += len(callee.results)
        return range(self._next - len(callee.results), self._next)

    def inline(self, callee: Circuit, *arguments: Wires) -> list[Wire]:
        """As `call`, but copies in the gates of the callee and of all that it calls."""
        wires = [ZERO, ONE, *chain.from_iterable(arguments)]
        for node in callee.nodes:
            operands = [wires[wire] for wire in node.operands]
            if isinstance(node, Gate):
                wires.append(self.gate(node.table, *operands))
            else:
                wires += self.inline(node.callee, operands)
        return [wires[wire] for wire in callee.results]

    def finish(self, /, **outputs: Wires) -> Circuit:
        ports = tuple(Port(name, len(wires)) for name, wires in outputs.items())
        results = tuple(chain.from_iterable(outputs.values()))
        return Circuit(self._name, self._ports, tuple(self._nodes), ports, results)


@cache
def _specialise(table: int, pattern: tuple[int, ...]) -> tuple[int, tuple[int, ...]]:
    """Fold constant and repeated operands. `pattern` numbers the operands as a circuit numbers wires."""
    arity = len({wire for wire in pattern if wire > ONE})
    values = (0, truth.full(arity), *truth.projections(arity))
    return truth.drop_unused(truth.evaluate(table, [values[i] for i in pattern], truth.full(arity)), arity)
