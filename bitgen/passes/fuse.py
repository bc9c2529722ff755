"""Fusion into gates of three inputs.

A gate disappears when every gate that reads it can take over its operands and still have at most three.
Absorbing a gate with several readers uses up a spare input of each, so whether those go first or last
matters, and both orders are tried.
"""

from collections import defaultdict
from dataclasses import replace

from bitgen.ir import truth
from bitgen.ir.circuit import Call, Circuit, Gate, Wire
from bitgen.passes.simplify import remove_dead

_MAX_OPERANDS = 3
_ANY_NUMBER = 1 << 30


def fuse(circuit: Circuit) -> Circuit:
    orders = ((1, 2, _ANY_NUMBER, _ANY_NUMBER), (_ANY_NUMBER, _ANY_NUMBER))
    gates = min((_absorb(circuit, reader_limits) for reader_limits in orders), key=len)
    nodes = tuple(gates.get(wire, node) for wire, node in circuit.numbered())
    return remove_dead(replace(circuit, nodes=nodes))


def _absorb(circuit: Circuit, reader_limits: tuple[int, ...]) -> dict[Wire, Gate]:
    """The gates that are left after one sweep for each limit on the number of readers."""
    gates = {wire: node for wire, node in circuit.numbered() if isinstance(node, Gate)}
    pinned = set(circuit.results).union(*(node.operands for node in circuit.nodes if isinstance(node, Call)))
    readers: defaultdict[Wire, set[Wire]] = defaultdict(set)
    for wire, gate in gates.items():
        for operand in gate.operands:
            readers[operand].add(wire)
    for limit in reader_limits:
        for wire in list(gates):
            if wire in pinned or len(readers[wire]) > limit:
                continue
            inner = gates[wire]
            if any(len({*inner.operands, *gates[r].operands}) - 1 > _MAX_OPERANDS for r in readers[wire]):
                continue
            for reader in readers[wire]:
                gates[reader] = _substitute(gates[reader], wire, inner)
            for operand in inner.operands:
                readers[operand].remove(wire)
                readers[operand] |= readers[wire]
            del gates[wire]
    return gates


def _substitute(outer: Gate, wire: Wire, inner: Gate) -> Gate:
    operands = tuple(sorted({*outer.operands, *inner.operands} - {wire}))
    ones = truth.full(len(operands))
    values = dict(zip(operands, truth.projections(len(operands)), strict=True))
    values[wire] = truth.evaluate(inner.table, [values[operand] for operand in inner.operands], ones)
    return Gate(truth.evaluate(outer.table, [values[operand] for operand in outer.operands], ones), operands)
