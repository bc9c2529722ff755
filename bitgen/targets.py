"""The machines that code is generated for, as plain data."""

from dataclasses import dataclass

from bitgen.circuits.polymul import ProductPlan
from bitgen.errors import InputError, Unavailable, quote


@dataclass(frozen=True)
class Machine:
    """What scheduling and register allocation need to know. Costs are cycles an instruction at full rate."""

    registers: int
    memory_operands: bool  # a gate can read one operand straight from memory
    overwrites_operand: bool  # a three-input gate leaves its result in its first operand
    gate_cost: float
    load_cost: float
    store_cost: float


@dataclass(frozen=True)
class Target:
    name: str
    lanes: int
    gate_inputs: int
    machine: Machine
    plan: ProductPlan


# The costs are round figures for current x86-64 and AArch64 cores. They rank schedules; they are no promise.
TARGETS = {
    target.name: target
    for target in (
        Target("c", 64, 2, Machine(14, True, False, 1 / 3, 1 / 2, 1), ProductPlan(5, 17)),
        Target("avx2", 256, 2, Machine(16, True, False, 1 / 3, 1 / 2, 1), ProductPlan(5, 17)),
        Target("avx512", 512, 3, Machine(32, True, True, 1 / 2, 1, 2), ProductPlan(11, 33)),
        Target("neon", 128, 2, Machine(32, False, False, 1 / 4, 1 / 2, 1 / 2), ProductPlan(5, 17)),
    )
}
_PLANNED = ("cuda", "cudaasm", "spu", "spu-asm", "blif", "slp", "bristol")


def find_target(name: str) -> Target:
    key = name.strip().lower()
    if key in _PLANNED:
        raise Unavailable(f"the target {key} is not supported yet; use one of {', '.join(TARGETS)}")
    if key not in TARGETS:
        raise InputError(f"unknown target {quote(name)}; choose from {', '.join(TARGETS)}")
    return TARGETS[key]
