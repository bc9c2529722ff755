"""The bit circuit: an immutable straight-line DAG of gates and calls.

Wires are numbers. 0 and 1 are the constants, the inputs follow port by port, and then each node defines the
next wires: one for a gate, and one for each output bit of a call. A call stands for a copy of another
circuit, and becomes a shared routine in emitted code.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

_T = TypeVar("_T")
Wire = int
Wires = Sequence[Wire]
ZERO: Wire = 0
ONE: Wire = 1
FIRST_INPUT: Wire = 2
MAX_GATES = 1_000_000  # in a circuit that is read, written or traced; 2 GB of memory holds about this many
MAX_PORT_BITS = 2**16
MAX_PORTS = 6  # each way. In assembly each port takes a register, and x86-64 has 14 to spare.


class Port(NamedTuple):
    name: str
    width: int


class Gate(NamedTuple):
    table: int
    operands: tuple[Wire, ...]


class Call(NamedTuple):
    callee: Circuit
    operands: tuple[Wire, ...]


def split(ports: Iterable[tuple[str, int]], wires: Sequence[_T]) -> dict[str, Sequence[_T]]:
    """Deal consecutive wires out to the ports."""
    dealt, start = {}, 0
    for name, width in ports:
        dealt[name] = wires[start : start + width]
        start += width
    return dealt


@dataclass(frozen=True, eq=False)
class Circuit:
    name: str
    inputs: tuple[Port, ...]
    nodes: tuple[Gate | Call, ...]
    outputs: tuple[Port, ...]
    results: tuple[Wire, ...]

    @property
    def input_wires(self) -> range:
        return range(FIRST_INPUT, FIRST_INPUT + sum(port.width for port in self.inputs))

    def numbered(self) -> Iterator[tuple[Wire, Gate | Call]]:
        """Each node, with the first wire that it defines."""
        wire = self.input_wires.stop
        for node in self.nodes:
            yield wire, node
            wire += 1 if isinstance(node, Gate) else len(node.callee.results)

    @cached_property
    def gate_count(self) -> int:
        """The gates that one evaluation runs, those in calls included."""
        return sum(1 if isinstance(node, Gate) else node.callee.gate_count for node in self.nodes)


def transform(circuits: Iterable[Circuit], rewrite: Callable[[Circuit], Circuit]) -> list[Circuit]:
    """Rewrite the circuits and all that they call, callees first and each only once."""
    done: dict[Circuit, Circuit] = {}

    def visit(circuit: Circuit) -> Circuit:
        if circuit not in done:
            nodes = (n if isinstance(n, Gate) else Call(visit(n.callee), n.operands) for n in circuit.nodes)
            done[circuit] = rewrite(replace(circuit, nodes=tuple(nodes)))
        return done[circuit]

    return [visit(circuit) for circuit in circuits]
