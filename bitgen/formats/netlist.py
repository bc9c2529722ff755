"""What the circuit formats share."""

from collections.abc import Iterator, Sequence
from functools import reduce
from string import ascii_lowercase
from typing import NamedTuple

from bitgen.errors import InputError
from bitgen.ir import truth
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import MAX_GATES, MAX_PORTS, ONE, Circuit, Gate, Wire, Wires, split
from bitgen.passes.simplify import flatten, remove_dead


class Line(NamedTuple):
    number: int
    words: list[str]

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")


def lines(text: str) -> Iterator[Line]:
    """Those that hold more than a comment."""
    for number, line in enumerate(text.split("\n"), 1):
        if words := line.partition("#")[0].split():
            yield Line(number, words)


def start_circuit(name: str, widths: Sequence[int]) -> Builder:
    """Inputs are named a, b, …, whatever the file calls them, so that no text of the file reaches C."""
    return Builder(name, **dict(zip(ascii_lowercase, _few(widths), strict=False)))


def finish_circuit(builder: Builder, widths: Sequence[int], results: Wires) -> Circuit:
    widths = _few(widths)
    names = ["out"] if len(widths) == 1 else [f"out{i}" for i in range(len(widths))]
    return builder.finish(**split(zip(names, widths, strict=True), results))


def _few(widths: Sequence[int]) -> Sequence[int]:
    return widths if len(widths) <= MAX_PORTS else [sum(widths)]


def check_size(gates: int) -> None:
    if gates > MAX_GATES:
        raise InputError(f"the circuit has {gates:,} gates, and the limit for a circuit file is {MAX_GATES:,}")


def flat_gates(circuit: Circuit) -> Iterator[tuple[Wire, Gate]]:
    for wire, node in circuit.numbered():
        assert isinstance(node, Gate)
        yield wire, node


def to_and_xor_not(circuit: Circuit) -> Circuit:
    """The same function, without calls, from the only gates that SLP and Bristol Fashion have."""
    builder, circuit = Builder.like(circuit), flatten(circuit)
    wires = list(range(circuit.input_wires.stop))
    for _, gate in flat_gates(circuit):
        monomials = truth.monomials(gate.table, len(gate.operands))
        wires.append(builder.parity(reduce(builder.and_, (wires[gate.operands[i]] for i in m), ONE) for m in monomials))
    return remove_dead(builder.finish(**split(circuit.outputs, [wires[wire] for wire in circuit.results])))


def bit_names(circuit: Circuit) -> tuple[list[str], list[str]]:
    """Of the inputs and of the outputs: a0, a1, …, and out0 or out1_0."""

    def names(port: str, width: int) -> list[str]:
        return [f"{port}{'_' * port[-1].isdigit()}{i}" for i in range(width)]

    return [n for port in circuit.inputs for n in names(*port)], [n for port in circuit.outputs for n in names(*port)]


def name_wires(circuit: Circuit) -> tuple[dict[Wire, str], list[tuple[str, Wire]]]:
    """A name for each input and gate, and the outputs that no gate is named after, with their wires."""
    inputs, outputs = bit_names(circuit)
    names = dict(zip(circuit.input_wires, inputs, strict=True))
    copies = []
    for output, wire in zip(outputs, circuit.results, strict=True):
        if wire <= ONE or names.setdefault(wire, output) != output:
            copies.append((output, wire))
    unnamed = [wire for wire, _ in flat_gates(circuit) if wire not in names]
    return names | {wire: f"t{i}" for i, wire in enumerate(unnamed, 1)}, copies
