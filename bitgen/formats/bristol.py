"""Bristol Fashion. Inputs are the first wires, and outputs the last."""

from collections.abc import Iterator

from bitgen.errors import quote
from bitgen.formats import netlist
from bitgen.formats.netlist import Line
from bitgen.ir import truth
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import FIRST_INPUT, MAX_GATES, MAX_PORT_BITS, ONE, Circuit, Wire

_GATES = {"XOR": (truth.XOR, 2), "AND": (truth.AND, 2), "INV": (truth.NOT, 1), "EQW": (truth.COPY, 1)}
_GATES |= {"MAND": (truth.AND, 2), "EQ": (truth.COPY, 1)}


def read(text: str, name: str) -> Circuit:
    lines = netlist.lines(text)
    end = Line(text.count("\n") + 1, [])
    first = next(lines, end)
    counts = _numbers(first, first.words)
    if len(counts) != 2:
        raise first.error("expected the number of gates and the number of wires")
    gate_count, wire_count = counts
    if gate_count > MAX_GATES or wire_count > MAX_GATES + MAX_PORT_BITS:
        raise first.error(f"the circuit has more than {MAX_GATES:,} gates, which is the limit")
    inputs, outputs = (_widths(next(lines, end), wire_count) for _ in range(2))
    builder = netlist.start_circuit(name, inputs)
    wires = {number: FIRST_INPUT + number for number in range(sum(inputs))}
    for done in range(gate_count):
        if (line := next(lines, end)) is end:
            raise end.error(f"the file ends after {done:,} of its {gate_count:,} gates")
        for number, wire in _read_gate(line, builder, wires):
            if number in wires or number >= wire_count:
                raise line.error(f"wire {number} is {'written twice' if number in wires else 'past the last wire'}")
            wires[number] = wire
    if (line := next(lines, end)) is not end:
        raise line.error(f"more gates than the {gate_count:,} that the first line declares")
    results = range(wire_count - sum(outputs), wire_count)
    if unwritten := [number for number in results if number not in wires]:
        raise end.error(f"the output wire {unwritten[0]} is never written")
    return netlist.finish_circuit(builder, outputs, [wires[number] for number in results])


def _numbers(line: Line, words: list[str]) -> list[int]:
    for word in words:
        if not (word.isascii() and word.isdigit() and len(word) < 19):
            raise line.error(f"expected a number, not {quote(word)}")
    return [int(word) for word in words]


def _widths(line: Line, wire_count: int) -> list[int]:
    numbers = _numbers(line, line.words)
    if len(numbers) < 2 or numbers[0] != len(numbers) - 1 or 0 in numbers:
        raise line.error("expected the number of values, and then the bits of each")
    if sum(numbers[1:]) > min(wire_count, MAX_PORT_BITS):
        raise line.error(f"more bits than there are wires, or than the limit of {MAX_PORT_BITS:,}")
    return numbers[1:]


def _read_gate(line: Line, builder: Builder, wires: dict[int, Wire]) -> Iterator[tuple[int, Wire]]:
    """Each wire that the line writes. MAND lists all its first operands, and then all the second."""
    kind = line.words[-1].upper()
    if kind not in _GATES:
        raise line.error(f"unknown gate {quote(line.words[-1])}; the gates are {', '.join(_GATES)}")
    (table, arity), numbers = _GATES[kind], _numbers(line, line.words[:-1])
    count = numbers[1] if kind == "MAND" and len(numbers) > 1 else 1
    if numbers[:2] != [arity * count, count] or len(numbers) != 2 + (arity + 1) * count:
        raise line.error(f"{kind} has the wrong number of wires")
    operands, results = numbers[2 : 2 + arity * count], numbers[2 + arity * count :]
    if kind == "EQ":
        if operands[0] > 1:
            raise line.error("EQ takes the constant 0 or 1")
        yield results[0], operands[0]
        return
    if unknown := [number for number in operands if number not in wires]:
        raise line.error(f"wire {unknown[0]} is read before it is written")
    for i, result in enumerate(results):
        yield result, builder.gate(table, *(wires[number] for number in operands[i::count]))


def write(circuit: Circuit, heading: list[str]) -> str:
    """The format has no comments, so the heading is left out."""
    names, copies = netlist.name_wires(circuit)
    inputs, outputs = netlist.bit_names(circuit)
    ends = {*inputs, *outputs}
    numbers = {name: i for i, name in enumerate([*inputs, *(n for n in names.values() if n not in ends), *outputs])}
    spellings = {form: kind for kind, form in reversed(_GATES.items())}
    body = []
    for wire, gate in netlist.flat_gates(circuit):
        places = " ".join(str(numbers[names[w]]) for w in (*gate.operands, wire))
        body.append(f"{len(gate.operands)} 1 {places} {spellings[gate.table, len(gate.operands)]}")
    for output, wire in copies:
        source, kind = (numbers[names[wire]], "EQW") if wire > ONE else (wire, "EQ")
        body.append(f"1 1 {source} {numbers[output]} {kind}")
    widths = (
        " ".join(map(str, [len(ports), *(p.width for p in ports)])) for ports in (circuit.inputs, circuit.outputs)
    )
    return "\n".join([f"{len(body)} {len(numbers)}", *widths, "", *body, ""])
