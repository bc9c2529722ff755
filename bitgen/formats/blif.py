"""The Berkeley Logic Interchange Format, for logic synthesis tools."""

from bitgen.formats import netlist
from bitgen.ir import truth
from bitgen.ir.circuit import ONE, Circuit


def write(circuit: Circuit, heading: list[str]) -> str:
    names, copies = netlist.name_wires(circuit)
    inputs, outputs = netlist.bit_names(circuit)
    text = [f"# {line}".rstrip() for line in heading]
    text += [f".model {circuit.name}", " ".join([".inputs", *inputs]), " ".join([".outputs", *outputs])]
    for wire, gate in netlist.flat_gates(circuit):
        text += _names(gate.table, [names[operand] for operand in gate.operands], names[wire])
    for output, wire in copies:
        text += _names(truth.COPY, [names[wire]], output) if wire > ONE else _names(wire, [], output)
    return "\n".join([*text, ".end", ""])


def _names(table: int, operands: list[str], result: str) -> list[str]:
    true_rows = (row for row in range(1 << len(operands)) if table >> row & 1)
    cubes = ("".join(str(row >> i & 1) for i in range(len(operands))) for row in true_rows)
    return [" ".join([".names", *operands, result]), *(f"{cube} 1".lstrip() for cube in cubes)]
