"""What a routine executes, and a simple model of how long that takes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import astuple, dataclass

from bitgen.ir import truth
from bitgen.ir.routine import Address, Instruction, Invoke, Load, Routine, Store
from bitgen.targets import Machine


@dataclass(frozen=True)
class Cost:
    gates: float = 0
    loads: float = 0
    stores: float = 0
    moves: float = 0
    cycles: float = 0  # each block is as slow as its busiest unit; caches and decoding are left out

    def __add__(self, other: Cost) -> Cost:
        return Cost(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def __mul__(self, times: float) -> Cost:
        return Cost(*(a * times for a in astuple(self)))


def block_cost(instructions: Iterable[Instruction], machine: Machine) -> Cost:
    gates = loads = stores = moves = 0
    for instruction in instructions:
        if isinstance(instruction, Load):
            loads += 1
        elif isinstance(instruction, Store):
            stores += 1
        elif not instruction.operands or (len(instruction.operands), instruction.table) == (1, truth.COPY):
            moves += 1
        else:
            gates += 1
            loads += isinstance(instruction.operands[-1], Address)
    cycles = max(gates * machine.gate_cost, loads * machine.load_cost, stores * machine.store_cost)
    return Cost(gates, loads, stores, moves, cycles)


def routine_cost(routine: Routine, machine: Machine) -> Cost:
    known: dict[Routine, Cost] = {}

    def visit(routine: Routine) -> Cost:
        if routine not in known:
            stages = routine.stages
            costs = (visit(s.callee) if isinstance(s, Invoke) else block_cost(s.instructions, machine) for s in stages)
            known[routine] = sum(costs, Cost())
        return known[routine]

    return visit(routine)
