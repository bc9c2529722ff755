"""The meaning of a field program, on the integer reference arithmetic."""

from collections.abc import Sequence

from bitgen.ir import truth
from bitgen.ir.program import Kind, Node, Op, Program, Shape
from bitgen.reference.encoding import Encoding
from bitgen.reference.linear import LinearMap
from bitgen.reference.normal import normal_basis


def evaluate(program: Program, encoding: Encoding | None, inputs: Sequence[int]) -> tuple[int, ...]:
    """The outputs' bits, from the inputs' bits. A program over plain bits needs no encoding."""

    def meaning(shape: Shape) -> LinearMap | None:
        if encoding and shape in (Kind.ELEMENT, Kind.FACTOR):
            return encoding.element if shape is Kind.ELEMENT else encoding.factor
        return None

    values: list[int] = []
    for node in program.nodes:
        if node.op is Op.INPUT:
            decode = meaning(program.inputs[node.constant][1])
            values.append(decode(inputs[node.constant]) if decode else inputs[node.constant])
        else:
            values.append(_apply(node, [values[index] for index in node.operands], encoding))
    decoders = ((meaning(shape), values[index]) for _, shape, index in program.outputs)
    return tuple(decode.inverse(value) if decode else value for decode, value in decoders)


def _apply(node: Node, operands: list[int], encoding: Encoding | None) -> int:
    match node.op, operands:
        case Op.GATE, _:
            return truth.evaluate(node.constant, operands, 1)
        case Op.BIT_OF, [bits]:  # of an element only in polynomial basis
            return bits >> node.constant & 1
        case Op.GATHER, _:
            return sum(bit << i for i, bit in enumerate(operands))
        case Op.CONSTANT, []:
            return node.constant
        case Op.ADD, [a, b]:
            return a ^ b
        case Op.SELECT, [condition, if_true, if_false]:
            return if_true if condition else if_false
        case Op.IS_ZERO, [a]:
            return int(a == 0)
        case Op.WEIGHT, [coordinates]:
            return coordinates.bit_count()
        case Op.AT_MOST, [count, limit]:
            return int(count <= limit)
    assert encoding
    field = encoding.field
    match node.op, operands:
        case Op.MUL, [a, b]:
            return field.mul(a, b)
        case Op.FROBENIUS, [a]:
            return field.frobenius(node.constant)(a)
        case Op.INVERSE, [a]:
            return a and field.inverse(a)
        case Op.NONZERO, [a]:
            return a or encoding.element(1)
        case Op.NORMAL, [a]:
            return normal_basis(field).to_normal(a)
    raise TypeError(f"{node.op.name} has the wrong operands")
