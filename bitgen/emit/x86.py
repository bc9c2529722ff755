"""AVX2 and AVX-512 instructions, in AT&T syntax."""

from bitgen.emit.assembly import InstructionSet, Place
from bitgen.ir import truth
from bitgen.ir.routine import Address, Register

_MNEMONICS = {truth.AND: "vpand", truth.XOR: "vpxor", truth.OR: "vpor"}


class Avx2(InstructionSet):
    clobber = "xmm"
    _register = "ymm"
    _word_bytes = 32
    _move = "vmovdqu"
    _suffix = ""
    _short_reach = 128  # bytes below the base that a one-byte displacement reaches

    def load(self, register: Register, address: Address) -> str:
        return self._line(self._move, register, address)

    def store(self, address: Address, register: Register) -> str:
        return self._line(self._move, address, register)

    def invert(self, result: Register, operand: Register) -> str:
        self.inputs["ones"] = f'"m"({self.word}_ones)'
        return self._line("vpxor %[ones],", result, operand)

    def gate(self, result: Register, table: int, operands: tuple[Place, ...]) -> str:
        if len(operands) == 1:
            return self._line(self._move, result, *operands)
        if table == truth.AND_NOT:
            return self._line("vpandn" + self._suffix, result, *operands[::-1])
        if not operands:
            table, operands = truth.XOR, (result, result)
        return self._line(_MNEMONICS[table] + self._suffix, result, *operands)

    def _line(self, mnemonic: str, *places: Place) -> str:
        """The result comes first here, and last in the text."""
        return f"{mnemonic} {','.join(map(self._operand, reversed(places)))}"

    def _operand(self, place: Place) -> str:
        if not isinstance(place, Address):
            return f"%%{self._register}{place}"
        # Pointing into the array doubles the words that short displacements reach.
        self.inputs[place.buffer] = f'"r"((uintptr_t){place.buffer} + {self._short_reach})'
        return f"{place.offset * self._word_bytes - self._short_reach}(%[{place.buffer}])"


class Avx512(Avx2):
    _register = "zmm"
    _word_bytes = 64
    _move = "vmovdqu64"
    _suffix = "q"
    _short_reach = 128 * 64

    def invert(self, result: Register, operand: Register) -> str:
        return self.gate(result, truth.rewire(truth.NOT, (2,), 3), (result, operand, operand))

    def gate(self, result: Register, table: int, operands: tuple[Place, ...]) -> str:
        if len(operands) < 3:
            return super().gate(result, table, operands)
        # The immediate's index has the first operand as its highest bit.
        return self._line(f"vpternlogq ${truth.rewire(table, (2, 1, 0), 3):#04x},", *operands)
