"""Runs a circuit in Python, on many lanes at once."""

from collections.abc import Sequence

from bitgen.ir import truth
from bitgen.ir.circuit import Circuit, Gate, split


def run_sliced(circuit: Circuit, words: Sequence[int], lanes: int) -> list[int]:
    """The result words for one word an input wire. Bit k of a word belongs to lane k."""
    ones = (1 << lanes) - 1
    values = [0, ones, *words]
    for node in circuit.nodes:
        operands = [values[wire] for wire in node.operands]
        if isinstance(node, Gate):
            values.append(truth.evaluate(node.table, operands, ones))
        else:
            values += run_sliced(node.callee, operands, lanes)
    return [values[wire] for wire in circuit.results]


def transpose(rows: Sequence[int], width: int) -> list[int]:
    """Bit k of result i is bit i of row k."""
    digits = "".join(f"{row:0{width}b}" for row in reversed(rows))
    return [int(digits[width - 1 - i :: width] or "0", 2) for i in range(width)]


def interpret(circuit: Circuit, /, **inputs: Sequence[int]) -> dict[str, list[int]]:
    """Each output port's values, given each input port's, one value a lane."""
    (lanes,) = {len(values) for values in inputs.values()} or {1}
    words = [word for name, width in circuit.inputs for word in transpose(inputs[name], width)]
    results = split(circuit.outputs, run_sliced(circuit, words, lanes))
    return {name: transpose(port_words, lanes) for name, port_words in results.items()}
