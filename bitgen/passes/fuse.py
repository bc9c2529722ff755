"""Fusion into gates of three inputs.

A gate disappears when every gate that reads it can take over its operands and still have at most three.
Absorbing a gate with several readers uses up a spare input of each, so whether those go first or last
matters, and both orders are tried.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache

from bitgen.ir import truth
from bitgen.ir.circuit import Call, Circuit, Gate, Wire
from bitgen.passes.simplify import remove_dead, simplify
from bitgen.passes.sums import chain_sums

_MAX_OPERANDS = 3
_ANY_NUMBER = 1 << 30


def fuse(circuit: Circuit) -> Circuit:
    circuit = chain_sums(circuit)
    orders = ((1, 2, _ANY_NUMBER, _ANY_NUMBER), (_ANY_NUMBER, _ANY_NUMBER))
    gates = min((_absorb(circuit, reader_limits) for reader_limits in orders), key=len)
    nodes = tuple(gates.get(wire, node) for wire, node in circuit.numbered())
    # A fused gate may turn out to ignore an operand, or to equal another.
    return simplify(remove_dead(replace(circuit, nodes=nodes)))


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
    outer_places = tuple(-1 if operand == wire else operands.index(operand) for operand in outer.operands)
    inner_places = tuple(map(operands.index, inner.operands))
    return Gate(_compose(outer.table, outer_places, inner.table, inner_places, len(operands)), operands)


@cache
def _compose(outer: int, outer_places: tuple[int, ...], inner: int, inner_places: tuple[int, ...], arity: int) -> int:
    """Place −1 is the inner gate's result."""
    values = (*truth.projections(arity), truth.rewire(inner, inner_places, arity))
    return truth.evaluate(outer, [values[place] for place in outer_places], truth.full(arity))
