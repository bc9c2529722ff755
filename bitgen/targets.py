"""The machines that code is generated for, as plain data."""

from dataclasses import dataclass

from bitgen.errors import choose


@dataclass(frozen=True)
class Machine:
    """What scheduling and register allocation need to know. Costs are cycles an instruction at full rate."""

    registers: int
    memory_operands: bool  # a gate can read one operand straight from memory
    overwrites_operand: bool  # a three-input gate leaves its result in its first operand
    gate_cost: float
    load_cost: float
    store_cost: float
    largest_straight_product: int  # a larger one calls its parts, which keeps code in the instruction cache
    longest_block: int = 50_000  # instructions that the compiler or assembler is given at once


@dataclass(frozen=True)
class Goal:
    """What circuits are built for: the least time on a machine, or without one the fewest gates."""

    gate_inputs: int
    machine: Machine | None = None


@dataclass(frozen=True)
class Target:
    name: str
    lanes: int
    gate_inputs: int
    machine: Machine


# The costs are round figures for current x86-64 and AArch64 cores. They rank schedules; they are no promise.
TARGETS = {
    target.name: target
    for target in (
        Target("c", 64, 2, Machine(14, True, False, 1 / 3, 1 / 2, 1, 17, longest_block=800)),
        Target("avx2", 256, 2, Machine(16, True, False, 1 / 3, 1 / 2, 1, 17)),
        Target("avx512", 512, 3, Machine(32, True, True, 1 / 2, 1, 2, 33)),
        Target("neon", 128, 2, Machine(32, False, False, 1 / 4, 1 / 2, 1 / 2, 17)),
    )
}
FORMATS = ("blif", "slp", "bristol")
_PLANNED = ("cuda", "cudaasm", "spu", "spu-asm")


def check_target(name: str) -> str:
    return choose("target", name, (*TARGETS, *FORMATS), _PLANNED)
