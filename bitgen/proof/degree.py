"""Finds from its structure alone whether a function is affine or bilinear in its ports.

A value's terms say which products of ports it may hold, each as a mask of ports: 0 is a constant, 0b01 a sum
of bits of the first port, 0b11 a sum of products of a bit of each. Anything of higher degree is None.
"""

from collections.abc import Sequence
from functools import cache, reduce

from bitgen.ir import truth
from bitgen.ir.circuit import Circuit, Gate
from bitgen.ir.program import Op, Program

Terms = frozenset[int] | None
CONSTANT = frozenset({0})


def union(parts: Sequence[Terms]) -> Terms:
    return None if None in parts else frozenset().union(*filter(None, parts))


def _product(left: Terms, right: Terms) -> Terms:
    if left is None or right is None or any(a & b or (a | b).bit_count() > 2 for a in left for b in right):
        return None
    return frozenset(a | b for a in left for b in right)


@cache
def _gate(table: int, operands: tuple[Terms, ...]) -> Terms:
    start: Terms = CONSTANT
    monomials = truth.monomials(table, len(operands))
    return union([reduce(_product, (operands[i] for i in monomial), start) for monomial in monomials])


def circuit_terms(circuit: Circuit) -> Terms:
    def results(circuit: Circuit, inputs: Sequence[Terms]) -> list[Terms]:
        terms: list[Terms] = [frozenset(), CONSTANT, *inputs]
        for node in circuit.nodes:
            operands = tuple(terms[wire] for wire in node.operands)
            if isinstance(node, Gate):
                terms.append(_gate(node.table, operands))
            else:
                terms += [None] * len(node.callee.results) if None in operands else results(node.callee, operands)
        return [terms[wire] for wire in circuit.results]

    return union(
        results(circuit, [frozenset({1 << i}) for i, port in enumerate(circuit.inputs) for _ in range(port.width)])
    )


def program_terms(program: Program) -> Terms:
    terms: list[Terms] = []
    for node in program.nodes:
        operands = tuple(terms[index] for index in node.operands)
        match node.op:
            case Op.INPUT:
                terms.append(frozenset({1 << node.constant}))
            case Op.CONSTANT:
                terms.append(CONSTANT)
            case Op.ADD | Op.FROBENIUS | Op.NORMAL | Op.BIT_OF | Op.GATHER:
                terms.append(union(operands))
            case Op.MUL:
                terms.append(_product(*operands))
            case Op.SELECT:
                terms.append(union([_product(operands[0], union(operands[1:])), operands[2]]))
            case Op.GATE:
                terms.append(_gate(node.constant, operands))
            case _:
                terms.append(None)
    return union([terms[index] for _, _, index in program.outputs])
