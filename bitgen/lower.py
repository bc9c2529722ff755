"""Lowers a field program to a bit circuit over one basis.

Formulas never mention forms. A product is asked for as a factor when only products read it, and any other
value is converted when it is first needed in the other form.
"""

from collections import defaultdict

from bitgen.circuits import counting
from bitgen.circuits.basis import Basis
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ZERO, Circuit, Wires
from bitgen.ir.program import Kind, Node, Op, Program, Shape, width


def lower(program: Program, basis: Basis | None) -> Circuit:
    """A program over plain bits needs no basis."""
    builder = Builder(program.name, **{name: width(shape, basis.m if basis else 0) for name, shape in program.inputs})
    lowering = _Lowering(builder, basis)
    factors = _read_only_as_factors(program)
    for index, node in enumerate(program.nodes):
        if node.op is Op.INPUT:
            name, shape = program.inputs[node.constant]
            lowering.define(builder.inputs[name], shape)
        else:
            lowering.lower(node, Kind.FACTOR if index in factors else Kind.ELEMENT)
    return builder.finish(**{name: lowering.read(index, shape) for name, shape, index in program.outputs})


def _read_only_as_factors(program: Program) -> set[int]:
    readers: defaultdict[int, list[bool]] = defaultdict(list)
    for node in program.nodes:
        for operand in node.operands:
            readers[operand].append(node.op is Op.MUL)
    for _, shape, index in program.outputs:
        readers[index].append(shape is Kind.FACTOR)
    return {index for index, as_factor in readers.items() if all(as_factor)}


class _Lowering:
    def __init__(self, builder: Builder, basis: Basis | None) -> None:
        self._builder = builder
        self._optional_basis = basis
        # For each node, its wires as a factor (True) and in its plain form (False), as far as they exist.
        self._forms: list[dict[bool, Wires]] = []

    @property
    def _basis(self) -> Basis:
        assert self._optional_basis
        return self._optional_basis

    def define(self, wires: Wires, shape: Shape = Kind.ELEMENT) -> None:
        self._forms.append({shape is Kind.FACTOR: wires})

    def read(self, index: int, shape: Shape = Kind.ELEMENT) -> Wires:
        forms, as_factor = self._forms[index], shape is Kind.FACTOR
        if as_factor not in forms:
            wanted = Kind.FACTOR if as_factor else Kind.ELEMENT
            forms[as_factor] = self._basis.convert(self._builder, forms[not as_factor], wanted)
        return forms[as_factor]

    def lower(self, node: Node, preferred: Kind) -> None:
        if node.op is Op.CONSTANT:
            self.define(self._basis.constant(node.constant, preferred), preferred)
        elif node.op is Op.MUL:
            a, b = (self.read(index, Kind.FACTOR) for index in node.operands)
            self.define(self._basis.multiply(self._builder, a, b, preferred), preferred)
        elif node.op is Op.INVERSE:
            (index,) = node.operands
            self.define(self._itoh_tsujii(self.read(index), self.read(index, Kind.FACTOR)))
        else:
            self.define(self._plain(node, [self.read(index) for index in node.operands]))

    def _plain(self, node: Node, operands: list[Wires]) -> Wires:
        builder = self._builder
        match node.op, operands:
            case Op.ADD, [a, b]:
                return builder.add(a, b)
            case Op.FROBENIUS, [a]:
                return self._basis.frobenius(builder, a, node.constant)
            case Op.NONZERO, [a]:
                return [builder.or_(a[0], builder.not_(builder.any(a))), *a[1:]]
            case Op.NORMAL, [a]:
                return self._basis.normal_coordinates(builder, a)
            case Op.WEIGHT, [coordinates]:
                return counting.weight(builder, coordinates, self._basis.goal)
            case Op.IS_ZERO, [a]:
                return [builder.not_(builder.any(a))]
            case Op.AT_MOST, [count, limit]:
                return [counting.at_most(builder, count, limit)]
            case Op.SELECT, [[condition], if_true, if_false]:
                return [builder.select(condition, a, b) for a, b in zip(if_true, if_false, strict=True)]
            case Op.BIT_OF, [bits]:
                return [bits[node.constant] if node.constant < len(bits) else ZERO]
            case Op.GATHER, _:
                return [bit for (bit,) in operands]
            case Op.GATE, _:
                return [builder.gate(node.constant, *(bit for (bit,) in operands))]
        raise TypeError(f"{node.op.name} has the wrong operands")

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
