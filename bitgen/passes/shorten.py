"""A local search that removes XORs from a linear or bilinear circuit.

Each wire is known by its values on a set of sample inputs, so that finding another way to make it is a
table look-up. A move remakes one wire from its neighbours with no more gates than before. Most moves gain
nothing, but they wander over the plateau until one frees a gate. The search is seeded, and so repeatable.
"""

from collections.abc import Sequence
from random import Random

from bitgen.ir import truth
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ZERO, Circuit, Gate, Wire, split

Value = int
_NEIGHBOURS = 40


def shorten(circuit: Circuit, samples: Sequence[Value], moves: int) -> Circuit:
    """The circuit has only ANDs and XORs. `samples`, one for each input, must tell all its wires apart."""
    search = _Search(circuit, samples, Random(0))
    search.run(moves)
    return search.circuit()


class _Search:
    def __init__(self, circuit: Circuit, samples: Sequence[Value], random: Random) -> None:
        self._original = circuit
        self._samples = samples
        self._random = random
        self._gates: dict[Value, tuple[int, Value, Value]] = {}
        self._readers: dict[Value, list[Value]] = {sample: [] for sample in samples}
        self._level = dict.fromkeys(samples, 0)  # above that of every operand
        values = [0, 0, *samples]
        for gate in circuit.nodes:
            assert isinstance(gate, Gate)
            a, b = (values[wire] for wire in gate.operands)
            values.append(a ^ b if gate.table == truth.XOR else a & b)
            if values[-1] not in self._level:
                self._define(values[-1], gate.table, a, b)
        self._results = [values[wire] for wire in circuit.results]
        self._kept = set(self._results)

    def run(self, moves: int) -> None:
        while moves > 0 and self._gates:
            sweep = list(self._gates)
            self._random.shuffle(sweep)
            for value in sweep[:moves]:
                if value in self._gates:
                    self._move(value)
            moves -= len(sweep)

    def _move(self, value: Value) -> None:
        operands = self._gates[value][1:]
        private = [o for o in operands if o in self._gates and len(self._readers[o]) == 1 and o not in self._kept]
        known = self._level
        near = self._neighbours(value)
        for first in [n for n in near if value ^ n in known and n not in operands]:
            if self._is_usable(first, value) and self._is_usable(value ^ first, value):
                self._redefine(value, first, value ^ first)
                return
        if not private:
            return
        # One gate would come free, so a new one may be made.
        near = [n for n in near if n not in private]
        for first in self._random.sample(near[:12], min(len(near), 4)):
            rest = value ^ first
            seconds = [n for n in near if rest ^ n in known and rest ^ n not in private] if rest not in known else []
            if seconds:
                second = self._random.choice(seconds)
                if all(self._is_usable(part, value) for part in (first, second, rest ^ second)):
                    self._define(rest, truth.XOR, second, rest ^ second)
                    self._redefine(value, first, rest)
                    return

    def _neighbours(self, value: Value) -> list[Value]:
        found, seen = [value], {value}
        for wire in found:
            gate = self._gates.get(wire)
            for other in (*gate[1:], *self._readers[wire][:4]) if gate else self._readers[wire][:6]:
                if other not in seen:
                    seen.add(other)
                    found.append(other)
            if len(found) > _NEIGHBOURS:
                break
        return found[1:]

    def _is_usable(self, part: Value, value: Value) -> bool:
        """Whether `part` does not depend on `value`."""
        floor, stack, seen = self._level[value], [part], set()
        while stack:
            wire = stack.pop()
            if wire == value:
                return False
            if self._level[wire] > floor and wire not in seen:
                seen.add(wire)
                stack += self._gates[wire][1:]
        return True

    def _define(self, value: Value, table: int, a: Value, b: Value) -> None:
        self._gates[value] = table, a, b
        self._readers.setdefault(value, [])
        self._readers[a].append(value)
        self._readers[b].append(value)
        self._level[value] = 1 + max(self._level[a], self._level[b])
        raised = [value]
        while raised:
            wire = raised.pop()
            for reader in self._readers[wire]:
                if self._level[reader] <= self._level[wire]:
                    self._level[reader] = self._level[wire] + 1
                    raised.append(reader)

    def _redefine(self, value: Value, a: Value, b: Value) -> None:
        released = [(operand, value) for operand in self._gates[value][1:]]
        self._define(value, truth.XOR, a, b)
        while released:
            wire, reader = released.pop()
            self._readers[wire].remove(reader)
            if not self._readers[wire] and wire in self._gates and wire not in self._kept:
                released += [(operand, wire) for operand in self._gates.pop(wire)[1:]]
                del self._readers[wire], self._level[wire]

    def circuit(self) -> Circuit:
        """Depth first from the outputs, which keeps related gates together."""
        builder = Builder.like(self._original)
        wires: dict[Value, Wire] = {0: ZERO} | dict(zip(self._samples, self._original.input_wires, strict=True))
        stack = self._results[::-1]
        while stack:
            if stack[-1] in wires:
                stack.pop()
                continue
            table, a, b = self._gates[stack[-1]]
            if a in wires and b in wires:
                wires[stack.pop()] = builder.gate(table, wires[a], wires[b])
            else:
                stack += (b, a)
        return builder.finish(**split(self._original.outputs, [wires[value] for value in self._results]))
