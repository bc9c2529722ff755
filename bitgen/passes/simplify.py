"""Merging of equal wires, removal of dead gates, and flattening of calls."""

from dataclasses import replace
from random import Random

from bitgen.ir import truth
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ONE, ZERO, Call, Circuit, Gate, Wire, Wires, split


def simplify(circuit: Circuit) -> Circuit:
    return remove_dead(merge_equal(circuit))


def flatten(circuit: Circuit) -> Circuit:
    builder = Builder.like(circuit)
    return builder.finish(**split(circuit.outputs, builder.inline(circuit, circuit.input_wires)))


def merge_equal(circuit: Circuit) -> Circuit:
    """Merge wires that are the same sum of the same terms, however the XORs were grouped.

    Each input and each nonlinear gate gets its own random 192-bit name, and a sum is named by the XOR of
    its terms' names. No gate is simulated, so wires that merely agree on most inputs are never confused.
    """
    builder = Builder.like(circuit)
    random = Random(0)
    names = {ZERO: 0}
    named = {0: ZERO}

    def name(wire: Wire) -> int:
        if wire not in names:
            names[wire] = random.getrandbits(192)
            named[names[wire]] = wire
        return names[wire]

    def merged(table: int, operands: Wires) -> Wire:
        terms = truth.monomials(table, len(operands))
        if any(len(term) > 1 for term in terms):
            return builder.gate(table, *operands)
        total = 0
        for term in terms:
            total ^= name(operands[term[0]] if term else ONE)
        if total not in named:
            named[total] = builder.gate(table, *operands)
            names[named[total]] = total
        return named[total]

    wires = list(range(circuit.input_wires.stop))
    for node in circuit.nodes:
        operands = [wires[wire] for wire in node.operands]
        if isinstance(node, Gate):
            wires.append(merged(node.table, operands))
        else:
            wires += builder.call(node.callee, operands)
    return builder.finish(**split(circuit.outputs, [wires[wire] for wire in circuit.results]))


def remove_dead(circuit: Circuit) -> Circuit:
    live = set(circuit.results)
    kept = []
    for first, node in reversed(list(circuit.numbered())):
        defined = range(first, first + (1 if isinstance(node, Gate) else len(node.callee.results)))
        if not live.isdisjoint(defined):
            live.update(node.operands)
            kept.append((defined, node))
    numbers = {wire: wire for wire in range(circuit.input_wires.stop)}
    nodes: list[Gate | Call] = []
    for defined, node in reversed(kept):
        operands = tuple([numbers[wire] for wire in node.operands])
        nodes.append(Gate(node.table, operands) if isinstance(node, Gate) else Call(node.callee, operands))
        for wire in defined:
            numbers[wire] = len(numbers)
    return replace(circuit, nodes=tuple(nodes), results=tuple(numbers[wire] for wire in circuit.results))
