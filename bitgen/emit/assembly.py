"""Straight-line code as inline assembly in C.

Assembly keeps our schedule and allocation, and builds in a fraction of the time that intrinsics take. Being
inline, it leaves the calling convention and the object format to the compiler.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from bitgen.ir import truth
from bitgen.ir.routine import Address, Compute, Instruction, Load, Register, Store

Place = Register | Address


class InstructionSet(ABC):
    """Prints one block, and gathers the C values that its instructions refer to."""

    clobber: str  # a register's name in a clobber list, less its number

    def __init__(self, word: str) -> None:
        self.word = word
        self.inputs: dict[str, str] = {}

    @abstractmethod
    def load(self, register: Register, address: Address) -> str: ...

    @abstractmethod
    def store(self, address: Address, register: Register) -> str: ...

    @abstractmethod
    def invert(self, result: Register, operand: Register) -> str: ...

    @abstractmethod
    def gate(self, result: Register, table: int, operands: tuple[Place, ...]) -> str:
        """Zero, a copy, AND, OR, XOR, AND_NOT, or where the machine has them any table of three operands."""


def statements(
    instructions: Sequence[Instruction], word: str, instruction_set: Callable[[str], InstructionSet]
) -> list[str]:
    printer = instruction_set(word)
    lines = []
    for instruction in instructions:
        match instruction:
            case Load(register, address):
                lines.append(printer.load(register, address))
            case Store(address, register):
                lines.append(printer.store(address, register))
            case Compute(register, truth.NOT, (int(operand),)):
                lines.append(printer.invert(register, operand))
            case Compute(register, table, operands):
                inverted = table & 1 and len(operands) < 3
                table ^= truth.full(len(operands)) if inverted else 0
                if len(operands) == 2 and table == truth.rewire(truth.AND_NOT, (1, 0), 2):
                    table, operands = truth.AND_NOT, operands[::-1]
                lines.append(printer.gate(register, table, operands))
                if inverted:
                    lines.append(printer.invert(register, register))
    inputs = [f"[{name}] {value}" for name, value in sorted(printer.inputs.items())]
    clobbers = [f'"{printer.clobber}{register}"' for register in sorted({i.register for i in instructions})]
    return [
        "__asm__ volatile(",
        *(f'    "{line}\\n"' for line in lines),
        f"    : : {', '.join(inputs)}",
        f'    : {", ".join(clobbers)}, "memory");',
    ]
