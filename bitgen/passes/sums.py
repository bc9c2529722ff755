"""Regroups XORs so that they fuse well.

A sum is a tree of XORs whose inner results nothing else reads. As a chain that takes its plain terms first,
it fuses into one gate for each product (an AND that only the sum reads) and one for each two plain terms.
"""

from collections import Counter
from functools import reduce
from typing import NamedTuple

from bitgen.ir import truth
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import Circuit, Gate, Wire, split
from bitgen.passes.simplify import remove_dead


class _Sum(NamedTuple):
    plain: list[Wire]
    products: list[Wire]


def _sums(circuit: Circuit) -> dict[Wire, _Sum]:
    """By the wire at the root. No sum reaches back across a call."""
    reads = Counter(wire for node in circuit.nodes for wire in node.operands)
    reads.update(circuit.results)
    sums: dict[Wire, _Sum] = {}
    products: set[Wire] = set()
    since_call = 0
    for wire, node in circuit.numbered():
        if not isinstance(node, Gate):
            since_call = wire
        elif len(node.operands) == 2 and node.table == truth.AND:
            products.add(wire)
        elif len(node.operands) == 2 and node.table == truth.XOR:
            sums[wire] = total = _Sum([], [])
            for operand in node.operands:
                private = reads[operand] == 1 and operand >= since_call
                if private and operand in sums:
                    inner = sums.pop(operand)
                    total.plain.extend(inner.plain)
                    total.products.extend(inner.products)
                else:
                    (total.products if private and operand in products else total.plain).append(operand)
    return sums


def chain_sums(circuit: Circuit) -> Circuit:
    sums = {wire: total for wire, total in _sums(circuit).items() if total.products}
    builder = Builder.like(circuit)
    wires = list(range(circuit.input_wires.stop))
    for wire, node in circuit.numbered():
        operands = [wires[operand] for operand in node.operands]
        if not isinstance(node, Gate):
            wires += builder.call(node.callee, operands)
        elif wire in sums:
            wires.append(reduce(builder.xor, (wires[term] for terms in sums[wire] for term in sorted(terms))))
        else:
            wires.append(builder.gate(node.table, *operands))
    return remove_dead(builder.finish(**split(circuit.outputs, [wires[wire] for wire in circuit.results])))


def fused_size(circuit: Circuit) -> int:
    """Nearly the gates that a circuit of ANDs and XORs has after fusion, and much quicker to find."""
    saved = 0
    for plain, products in _sums(circuit).values():
        saved += (len(plain) + 2 * len(products) - 1) - (len(products) + len(plain) // 2)
    return circuit.gate_count - saved
