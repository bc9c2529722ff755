"""Straight-line code as C statements, one variable a register. A dialect is a table of spellings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from bitgen.ir import truth
from bitgen.ir.routine import Address, Compute, Instruction, Load, Register, Store


@dataclass(frozen=True)
class Spelling:
    zero: str
    invert: str
    binary: dict[int, str]


PORTABLE = Spelling(
    "0",
    "~{}",
    {truth.AND: "({} & {})", truth.XOR: "({} ^ {})", truth.OR: "({} | {})", truth.AND_NOT: "({} & ~{})"},
)


def statements(instructions: Sequence[Instruction], word: str, spelling: Spelling) -> list[str]:
    registers = sorted({instruction.register for instruction in instructions})
    lines = [f"{word} {', '.join(map(_name, registers))};"]
    for instruction in instructions:
        match instruction:
            case Load(register, address):
                lines.append(f"{_name(register)} = {_name(address)};")
            case Store(address, register):
                lines.append(f"{_name(address)} = {_name(register)};")
            case Compute(register, table, operands):
                lines.append(f"{_name(register)} = {_expression(table, list(map(_name, operands)), spelling)};")
    return ["{", *(f"    {line}" for line in lines), "}"]


def _name(place: Register | Address) -> str:
    return f"{place.buffer}[{place.offset}]" if isinstance(place, Address) else f"r{place}"


def _expression(table: int, operands: list[str], spelling: Spelling) -> str:
    if table & 1:
        return spelling.invert.format(_expression(table ^ truth.full(len(operands)), operands, spelling))
    if len(operands) == 2:
        if table not in spelling.binary:
            table, operands = truth.rewire(table, (1, 0), 2), operands[::-1]
        return spelling.binary[table].format(*operands)
    terms = [
        reduce(spelling.binary[truth.AND].format, (operands[i] for i in monomial))
        for monomial in truth.monomials(table, len(operands))
    ]
    return reduce(spelling.binary[truth.XOR].format, terms) if terms else spelling.zero
