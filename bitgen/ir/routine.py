"""The routine: a circuit as register instructions and calls, for one machine."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from bitgen.ir.circuit import Port

SCRATCH = "scratch"
Register = int


class Address(NamedTuple):
    """A word of a port, or of the routine's scratch memory."""

    buffer: str
    offset: int


class Load(NamedTuple):
    register: Register
    address: Address


class Store(NamedTuple):
    address: Address
    register: Register


class Compute(NamedTuple):
    """A gate. Only the last operand can be in memory; where gates overwrite one, it is the first."""

    register: Register
    table: int
    operands: tuple[Register | Address, ...]


Instruction = Load | Store | Compute


class StraightLine(NamedTuple):
    """No register is live before or after."""

    instructions: tuple[Instruction, ...]


class Invoke(NamedTuple):
    """A call, with the first word of each of the callee's parameters and of its scratch memory."""

    callee: Routine
    arguments: tuple[Address, ...]
    scratch_offset: int


class Parameter(NamedTuple):
    name: str
    width: int
    written: bool


def parameters(inputs: Iterable[Port], outputs: Iterable[Port]) -> tuple[Parameter, ...]:
    """Outputs first. An input and an output of one name are one array."""
    written = {name: Parameter(name, width, True) for name, width in outputs}
    return (*written.values(), *(Parameter(name, width, False) for name, width in inputs if name not in written))


@dataclass(frozen=True, eq=False)
class Routine:
    name: str
    parameters: tuple[Parameter, ...]
    stages: tuple[StraightLine | Invoke, ...]
    scratch_words: int


def with_callees(routines: Iterable[Routine]) -> list[Routine]:
    """The routines and all that they call, each after its callees."""
    ordered: dict[Routine, None] = {}
    for routine in routines:
        callees = dict.fromkeys(stage.callee for stage in routine.stages if isinstance(stage, Invoke))
        ordered |= dict.fromkeys([*with_callees(callees), routine])
    return list(ordered)
