"""Straight-line code as x86-64 inline assembly.

Assembly keeps our schedule and allocation, and builds in a fraction of the time that intrinsics take. Being
inline, it leaves the calling convention and the object format to the compiler.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from bitgen.ir import truth
from bitgen.ir.routine import Address, Compute, Instruction, Load, Register, Store


@dataclass(frozen=True)
class Encoding:
    register: str
    word_bytes: int
    move: str
    suffix: str
    has_ternary: bool
    short_reach: int  # bytes below the base that a one-byte displacement reaches


AVX2 = Encoding("ymm", 32, "vmovdqu", "", False, 128)
AVX512 = Encoding("zmm", 64, "vmovdqu64", "q", True, 128 * 64)

_MNEMONICS = {truth.AND: "vpand", truth.XOR: "vpxor", truth.OR: "vpor", 0b0100: "vpandn"}
_ONES = "ones"


def statements(instructions: Sequence[Instruction], word: str, encoding: Encoding) -> list[str]:
    printer = _Printer(encoding)
    lines = [line for instruction in instructions for line in printer.lines(instruction)]
    # Pointing into the middle of each array doubles the words that short displacements reach.
    bases = [f'[{name}] "r"((uintptr_t){name} + {encoding.short_reach})' for name in sorted(printer.buffers)]
    if printer.needs_ones:
        bases.append(f'[{_ONES}] "m"({word}_{_ONES})')
    clobbers = [f'"xmm{register}"' for register in sorted({i.register for i in instructions})]
    return [
        "__asm__ volatile(",
        *(f'    "{line}\\n"' for line in lines),
        f"    : : {', '.join(bases)}",
        f'    : {", ".join(clobbers)}, "memory");',
    ]


class _Printer:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self.buffers: set[str] = set()
        self.needs_ones = False

    def lines(self, instruction: Instruction) -> list[str]:
        match instruction:
            case Load(register, address):
                return [self._line(self._encoding.move, register, address)]
            case Store(address, register):
                return [self._line(self._encoding.move, address, register)]
            case Compute(register, table, operands):
                return self._gate(register, table, operands)

    def _gate(self, result: Register, table: int, operands: tuple[Register | Address, ...]) -> list[str]:
        encoding, arity = self._encoding, len(operands)
        if arity == 3:
            # The immediate's index has the first operand as its highest bit.
            return [self._line(f"vpternlogq ${truth.rewire(table, (2, 1, 0), 3):#04x},", *operands)]
        if table & 1:
            return [*self._gate(result, table ^ truth.full(arity), operands), self._invert(result)]
        if arity == 0:
            return [self._line("vpxor" + encoding.suffix, result, result, result)]
        if arity == 1:
            return [self._line(encoding.move, result, *operands)]
        if table not in _MNEMONICS:
            table, operands = truth.rewire(table, (1, 0), 2), operands[::-1]
        return [self._line(_MNEMONICS[table] + encoding.suffix, result, *operands)]

    def _invert(self, register: Register) -> str:
        if self._encoding.has_ternary:
            return self._gate(register, truth.rewire(truth.NOT, (0,), 3), (register,) * 3)[0]
        self.needs_ones = True
        return self._line(f"vpxor %[{_ONES}],", register, register)

    def _line(self, mnemonic: str, *places: Register | Address) -> str:
        """The result comes first here, and last in AT&T syntax."""
        return f"{mnemonic} {','.join(map(self._operand, reversed(places)))}"

    def _operand(self, place: Register | Address) -> str:
        if not isinstance(place, Address):
            return f"%%{self._encoding.register}{place}"
        self.buffers.add(place.buffer)
        return f"{place.offset * self._encoding.word_bytes - self._encoding.short_reach}(%[{place.buffer}])"
