"""NEON instructions for AArch64."""

from bitgen.emit.assembly import InstructionSet, Place
from bitgen.ir import truth
from bitgen.ir.routine import Address, Register

_MNEMONICS = {truth.AND: "and", truth.XOR: "eor", truth.OR: "orr", truth.AND_NOT: "bic"}
_WORDS_IN_REACH = 4096  # of a load's 12-bit scaled offset


class Neon(InstructionSet):
    clobber = "v"

    def load(self, register: Register, address: Address) -> str:
        return f"ldr q{register},{self._memory(address)}"

    def store(self, address: Address, register: Register) -> str:
        return f"str q{register},{self._memory(address)}"

    def invert(self, result: Register, operand: Register) -> str:
        return _line("mvn", result, operand)

    def gate(self, result: Register, table: int, operands: tuple[Place, ...]) -> str:
        if not operands:
            return f"movi v{result}.16b,#0"
        return _line(_MNEMONICS[table] if len(operands) == 2 else "mov", result, *operands)

    def _memory(self, address: Address) -> str:
        page, word = divmod(address.offset, _WORDS_IN_REACH)
        base = f"{address.buffer}{page}"
        self.inputs[base] = f'"r"({address.buffer} + {page * _WORDS_IN_REACH})'
        return f"[%[{base}],#{16 * word}]"


def _line(mnemonic: str, *registers: Place) -> str:
    return f"{mnemonic} {','.join(f'v{register}.16b' for register in registers)}"
