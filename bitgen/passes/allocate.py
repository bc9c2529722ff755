"""Register allocation for gates in a fixed order.

The whole future is known, so the value to evict is the one needed latest (Belady's rule), with a bias
towards values that are already in memory and cost no store.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from math import inf

from bitgen.ir import truth
from bitgen.ir.circuit import Gate, Wire
from bitgen.ir.routine import SCRATCH, Address, Compute, Instruction, Load, Register, Store
from bitgen.passes.layout import Block
from bitgen.targets import Machine


def allocate(block: Block, order: Sequence[Wire], machine: Machine) -> tuple[list[Instruction], int]:
    """The instructions, and the number of scratch words that must exist for them."""
    allocator = _Allocator(block, order, machine)
    for wire in order:
        allocator.run(wire)
    return allocator.instructions, allocator.scratch_words


class _Allocator:
    def __init__(self, block: Block, order: Sequence[Wire], machine: Machine) -> None:
        self.instructions: list[Instruction] = []
        self.scratch_words = block.first_free_word
        self._block = block
        self._machine = machine
        self._now = -1
        self._uses: defaultdict[Wire, list[float]] = defaultdict(lambda: [inf])  # the next use is last
        for position in reversed(range(len(order))):
            for operand in block.gates[order[position]].operands:
                self._uses[operand].append(position)
        self._registers: dict[Wire, Register] = {}
        self._free_registers = list(reversed(range(machine.registers)))
        self._memory = dict(block.sources)
        self._owns_word = set(block.expiring)
        self._free_words: list[Address] = []
        self._stored_bias = 1 + machine.store_cost / machine.load_cost / 2

    def run(self, wire: Wire) -> None:
        gate = self._block.gates[wire]
        self._now += 1
        for operand in gate.operands:
            self._uses[operand].pop()
        value = wire
        if gate.table == truth.COPY and len(gate.operands) == 1:
            (value,) = gate.operands
            self._load(value, ())
        else:
            self._compute(wire, gate)
        for address in self._block.stores.get(wire, ()):
            for source in self._block.overwrites.get(address, ()):
                self._rescue(source, keep=value)
            self.instructions.append(Store(address, self._registers[value]))
            self._memory.setdefault(value, address)
        self._release_if_dead(value)

    def _compute(self, wire: Wire, gate: Gate) -> None:
        operands = list(gate.operands)
        in_memory = self._choose_memory_operand(gate)
        for operand in operands:
            if operand != in_memory:
                self._load(operand, operands)
        if self._machine.overwrites_operand and len(operands) == 3:
            overwritten, register = self._choose_overwritten(operands, in_memory)
            operands.sort(key=lambda operand: (operand != overwritten, operand == in_memory))
            places = [register, *map(self._place, operands[1:])]
            for operand in operands:
                self._release_if_dead(operand)
        else:
            operands.sort(key=lambda operand: operand == in_memory)
            places = [self._place(operand) for operand in operands]
            # A word that this gate reads must not take a spill before the gate has run.
            for operand in operands:
                if operand != in_memory:
                    self._release_if_dead(operand)
            register = self._take_register(())
            if in_memory is not None:
                self._release_if_dead(in_memory)
        table = truth.rewire(gate.table, tuple(map(operands.index, gate.operands)), len(operands))
        self.instructions.append(Compute(register, table, tuple(places)))
        self._registers[wire] = register

    def _choose_memory_operand(self, gate: Gate) -> Wire | None:
        """An operand that is not worth a register, if the instruction can read it from memory."""
        commutes = len(gate.operands) == 2 and gate.table == truth.rewire(gate.table, (1, 0), 2)
        missing = [operand for operand in gate.operands if operand not in self._registers]
        if not (missing and self._machine.memory_operands and (commutes or len(gate.operands) == 3)):
            return None
        candidate = max(missing, key=self._idleness)
        if self._uses[candidate][-1] == inf:
            return candidate
        if len(self._free_registers) > len(missing):
            return None
        others = (self._idleness(wire) for wire in self._registers if wire not in gate.operands)
        return candidate if self._idleness(candidate) >= max(others, default=0) else None

    def _choose_overwritten(self, operands: list[Wire], in_memory: Wire | None) -> tuple[Wire, Register]:
        """An operand, and a register that holds it and that the result may replace."""
        resident = [operand for operand in operands if operand != in_memory]
        idlest = max(resident, key=self._idleness)
        idlest_of_all = not self._free_registers and idlest == max(self._registers, key=self._idleness)
        if self._uses[idlest][-1] == inf or idlest_of_all:
            return idlest, self._evict(idlest)
        register = self._take_register(operands)
        if in_memory is not None:
            self.instructions.append(Load(register, self._memory[in_memory]))
            return in_memory, register
        self.instructions.append(Compute(register, truth.COPY, (self._registers[idlest],)))
        return idlest, register

    def _place(self, wire: Wire) -> Register | Address:
        return self._registers[wire] if wire in self._registers else self._memory[wire]

    def _idleness(self, wire: Wire) -> float:
        wait = self._uses[wire][-1] - self._now
        return wait * self._stored_bias if wire in self._memory else wait

    def _load(self, wire: Wire, keep: Collection[Wire]) -> None:
        if wire not in self._registers:
            self._registers[wire] = self._take_register(keep)
            self.instructions.append(Load(self._registers[wire], self._memory[wire]))

    def _take_register(self, keep: Collection[Wire]) -> Register:
        if self._free_registers:
            return self._free_registers.pop()
        return self._evict(max((wire for wire in self._registers if wire not in keep), key=self._idleness))

    def _evict(self, wire: Wire) -> Register:
        register = self._registers.pop(wire)
        if wire not in self._memory and self._uses[wire][-1] != inf:
            if not self._free_words:
                self._free_words.append(Address(SCRATCH, self.scratch_words))
                self.scratch_words += 1
            self._memory[wire] = self._free_words.pop()
            self._owns_word.add(wire)
            self.instructions.append(Store(self._memory[wire], register))
        return register

    def _rescue(self, source: Wire, keep: Wire) -> None:
        """Take a source out of a word that is about to be overwritten."""
        at_home = source in self._block.sources and self._memory.get(source) == self._block.sources[source]
        if at_home and self._uses[source][-1] != inf:
            self._load(source, (keep,))
            del self._memory[source]

    def _release_if_dead(self, wire: Wire) -> None:
        if self._uses[wire][-1] == inf:
            if wire in self._registers:
                self._free_registers.append(self._registers.pop(wire))
            if wire in self._owns_word:
                self._owns_word.remove(wire)
                self._free_words.append(self._memory[wire])
