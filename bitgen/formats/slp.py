"""The straight-line program format of NIST's circuit collection."""

import re
from collections.abc import Iterator, Sequence

from bitgen.errors import quote
from bitgen.formats import netlist
from bitgen.formats.netlist import Line
from bitgen.ir import truth
from bitgen.ir.circuit import MAX_GATES, MAX_PORT_BITS, ONE, Circuit, split

_GATES = {
    "XOR": (truth.XOR, 2),
    "AND": (truth.AND, 2),
    "NOT": (truth.NOT, 1),
    "EQUAL": (truth.COPY, 1),
    "OR": (truth.OR, 2),
    "XNOR": (truth.XOR ^ 15, 2),
    "NAND": (truth.AND ^ 15, 2),
    "NOR": (truth.OR ^ 15, 2),
}
_RANGE = re.compile(r"(?P<stem>\w*?)(?P<first>[0-9]{1,9}):(?P=stem)(?P<last>[0-9]{1,9})")


def read(text: str, name: str) -> Circuit:
    """Each range of `Inputs:` or `Outputs:`, such as a0:a7, becomes a port."""
    lines = netlist.lines(text)
    declared = _read_heading(lines, text)
    (inputs_line, inputs), (outputs_line, outputs) = declared["inputs:"], declared["outputs:"]
    builder = netlist.start_circuit(name, [len(port) for port in inputs])
    input_names = [bit for port in inputs for bit in port]
    wires = dict(zip(input_names, (wire for port in builder.inputs.values() for wire in port), strict=True))
    if len(wires) < len(input_names):
        raise inputs_line.error("an input is listed twice")
    line = outputs_line
    for count, line in enumerate(lines):
        gate, *names = line.words
        if gate.lower() == "end":
            break
        if count == MAX_GATES:
            raise line.error(f"the circuit has more than {MAX_GATES:,} gates, which is the limit")
        if gate.upper() not in _GATES:
            raise line.error(f"unknown gate {quote(gate)}; the gates are {', '.join(_GATES)}")
        table, arity = _GATES[gate.upper()]
        if len(names) != arity + 1:
            raise line.error(f"{gate} takes a result and {arity} operand{'s' * (arity - 1)}")
        if unknown := [operand for operand in names[1:] if operand not in wires]:
            raise line.error(f"{quote(unknown[0])} is read before it is written")
        wires[names[0]] = builder.gate(table, *(wires[operand] for operand in names[1:]))
    else:
        raise line.error("the file ends before 'end SLP'")
    if extra := next((line for line in lines if line.words[0].lower() != "end"), None):
        raise extra.error("text after 'end SLP'; a file holds one circuit")
    output_names = [bit for port in outputs for bit in port]
    if unwritten := [bit for bit in output_names if bit not in wires]:
        raise outputs_line.error(f"the output {quote(unwritten[0])} is never written")
    return netlist.finish_circuit(builder, [len(port) for port in outputs], [wires[bit] for bit in output_names])


def _read_heading(lines: Iterator[Line], text: str) -> dict[str, tuple[Line, list[list[str]]]]:
    declared: dict[str, tuple[Line, list[list[str]]]] = {}
    for line in lines:
        keyword, *rest = (word.lower() for word in line.words)
        if [keyword, *rest] == ["begin", "slp"]:
            if len(declared) < 2:
                raise line.error("'Inputs:' and 'Outputs:' must come before 'begin SLP'")
            return declared
        if keyword in declared:
            raise line.error(f"{line.words[0]} appears twice")
        if keyword in ("inputs:", "outputs:"):
            declared[keyword] = line, _read_ports(line)
        elif keyword == "gatesyntax:" and rest != ["gatename", "output", "inputs"]:
            raise line.error("the only GateSyntax that is supported is 'GateName Output Inputs'")
        elif keyword not in ("begin", "internal:", "gatesyntax:"):
            raise line.error(f"expected 'Inputs:', 'Outputs:' or 'begin SLP', not {quote(line.words[0])}")
    raise Line(text.count("\n") + 1, []).error("the file ends before 'begin SLP'")


def _read_ports(line: Line) -> list[list[str]]:
    ports: list[list[str]] = []
    room = MAX_PORT_BITS
    for word in line.words[1:]:
        if ":" not in word:
            ports.append([word])
        elif match := _RANGE.fullmatch(word):
            first, last = int(match["first"]), int(match["last"])
            digits = min(len(match["first"]), len(match["last"]))  # x00:x15 keeps its zeros
            numbers = range(first, last + 1) if first <= last else range(first, last - 1, -1)
            ports.append([f"{match['stem']}{number:0{digits}}" for number in numbers[: room + 1]])
        else:
            raise line.error(f"{quote(word)} is not a range such as a0:a7")
        if (room := room - len(ports[-1])) < 0:
            raise line.error(f"more than {MAX_PORT_BITS:,} bits, which is the limit")
    if not ports:
        raise line.error(f"{line.words[0]} lists nothing")
    return ports


def write(circuit: Circuit, heading: list[str]) -> str:
    names, copies = netlist.name_wires(circuit)
    inputs, outputs = netlist.bit_names(circuit)
    spellings = {form: gate for gate, form in _GATES.items()}
    body = [
        " ".join([spellings[gate.table, len(gate.operands)], *(names[w] for w in (wire, *gate.operands))])
        for wire, gate in netlist.flat_gates(circuit)
    ]
    for output, wire in copies:
        constant = f"{'XNOR' if wire == ONE else 'XOR'} {output} {inputs[0]} {inputs[0]}"
        body.append(f"EQUAL {output} {names[wire]}" if wire > ONE else constant)
    temporaries = len(names) - len(inputs) - len(outputs) + len(copies)

    def ranges(ports: dict[str, Sequence[str]]) -> str:
        return " ".join(f"{bits[0]}:{bits[-1]}" for bits in ports.values())

    head = [
        *(f"# {line}".rstrip() for line in heading),
        f"begin circuit {circuit.name}",
        f"Inputs: {ranges(split(circuit.inputs, inputs))}",
        f"Outputs: {ranges(split(circuit.outputs, outputs))}",
        *[f"Internal: t1:t{temporaries}"] * bool(temporaries),
        "GateSyntax: GateName Output Inputs",
    ]
    return "\n".join([*head, "begin SLP", *body, "end SLP", "end circuit", ""])
