"""Lowers a field program to a bit circuit over one basis.

Formulas never mention forms. A product is asked for as a factor when only products read it, and any other
value is converted when it is first needed in the other form.
"""

from collections import defaultdict

from bitgen.circuits import counting
from bitgen.circuits.basis import Basis
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ZERO, Circuit, Wires
from bitgen.ir.program import Kind, Node, Op, Program


def lower(program: Program, basis: Basis) -> Circuit:
    widths = {Kind.ELEMENT: basis.m, Kind.FACTOR: basis.m, Kind.BIT: 1, Kind.COUNT: basis.m.bit_length()}
    builder = Builder(program.name, **{name: widths[kind] for name, kind in program.inputs})
    lowering = _Lowering(builder, basis)
    factors = _read_only_as_factors(program)
    for index, node in enumerate(program.nodes):
        if node.op is Op.INPUT:
            name, kind = program.inputs[node.constant]
            lowering.define(builder.inputs[name], kind)
        else:
            lowering.lower(node, Kind.FACTOR if index in factors else Kind.ELEMENT)
    return builder.finish(**{name: lowering.read(index, kind) for name, kind, index in program.outputs})


def _read_only_as_factors(program: Program) -> set[int]:
    readers: defaultdict[int, list[bool]] = defaultdict(list)
    for node in program.nodes:
        for operand in node.operands:
            readers[operand].append(node.op is Op.MUL)
    for _, kind, index in program.outputs:
        readers[index].append(kind is Kind.FACTOR)
    return {index for index, as_factor in readers.items() if all(as_factor)}


class _Lowering:
    def __init__(self, builder: Builder, basis: Basis) -> None:
        self._builder = builder
        self._basis = basis
        # For each node, its wires as a factor (True) and in its plain form (False), as far as they exist.
        self._forms: list[dict[bool, Wires]] = []

    def define(self, wires: Wires, kind: Kind = Kind.ELEMENT) -> None:
        self._forms.append({kind is Kind.FACTOR: wires})

    def read(self, index: int, kind: Kind = Kind.ELEMENT) -> Wires:
        forms, as_factor = self._forms[index], kind is Kind.FACTOR
        if as_factor not in forms:
            forms[as_factor] = self._basis.convert(self._builder, forms[not as_factor], kind)
        return forms[as_factor]

    def lower(self, node: Node, preferred: Kind) -> None:
        if node.op is Op.MUL:
            a, b = (self.read(index, Kind.FACTOR) for index in node.operands)
            self.define(self._basis.multiply(self._builder, a, b, preferred), preferred)
        elif node.op is Op.INVERSE:
            (index,) = node.operands
            self.define(self._itoh_tsujii(self.read(index), self.read(index, Kind.FACTOR)))
        else:
            self.define(self._plain(node, [self.read(index) for index in node.operands]))

    def _plain(self, node: Node, operands: list[Wires]) -> Wires:
        builder, basis = self._builder, self._basis
        match node.op, operands:
            case Op.CONSTANT, []:
                return basis.one if node.constant else [ZERO] * basis.m
            case Op.ADD, [a, b]:
                return builder.add(a, b)
            case Op.FROBENIUS, [a]:
                return basis.frobenius(builder, a, node.constant)
            case Op.NONZERO, [a]:
                return [builder.or_(a[0], builder.not_(builder.any(a))), *a[1:]]
            case Op.WEIGHT, [a]:
                return counting.weight(builder, basis.normal_coordinates(builder, a))
            case Op.IS_ZERO, [a]:
                return [builder.not_(builder.any(a))]
            case Op.COUNT_BIT, [count]:
                return [count[node.constant] if node.constant < len(count) else ZERO]
            case Op.AT_MOST, [count, limit]:
                return [counting.at_most(builder, count, limit)]
            case Op.SELECT, [[condition], if_true, if_false]:
                return [builder.select(condition, a, b) for a, b in zip(if_true, if_false, strict=True)]
            case Op.AND, [[p], [q]]:
                return [builder.and_(p, q)]
            case Op.OR, [[p], [q]]:
                return [builder.or_(p, q)]
            case Op.NOT, [[p]]:
                return [builder.not_(p)]
        raise TypeError(f"{node.op.name} has operands of the wrong kind")

    def _itoh_tsujii(self, element: Wires, factor: Wires) -> Wires:
        """a^(2^m − 2), by growing a^(2^length − 1) along the binary digits of m − 1."""
        builder, basis = self._builder, self._basis

        def extend(power: Wires, squarings: int, other: Wires) -> Wires:
            shifted = basis.convert(builder, basis.frobenius(builder, power, squarings), Kind.FACTOR)
            return basis.multiply(builder, shifted, other, Kind.ELEMENT)

        power, length = element, 1
        for digit in f"{basis.m - 1:b}"[1:]:
            power = extend(power, length, basis.convert(builder, power, Kind.FACTOR) if length > 1 else factor)
            length *= 2
            if digit == "1":
                power = extend(power, 1, factor)
                length += 1
        return basis.frobenius(builder, power, 1)
