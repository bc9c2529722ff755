"""Cuts long straight-line code into routines. A C compiler's time grows faster than a function's length."""

from collections.abc import Sequence
from dataclasses import replace

from bitgen.ir.routine import SCRATCH, Address, Compute, Instruction, Invoke, Load, Routine, Store, StraightLine


def split_long_blocks(routine: Routine, longest: int, registers: int) -> Routine:
    """Registers that are live at a cut wait in new words at the end of the scratch memory."""
    if all(isinstance(stage, Invoke) or len(stage.instructions) <= longest for stage in routine.stages):
        return routine
    scratch_words = routine.scratch_words + registers
    arguments = tuple(Address(parameter.name, 0) for parameter in routine.parameters)
    stages: list[StraightLine | Invoke] = []
    for stage in routine.stages:
        if isinstance(stage, Invoke) or len(stage.instructions) <= longest:
            stages.append(stage)
        else:
            for piece in _pieces(stage.instructions, longest, routine.scratch_words):
                part = Routine(f"{routine.name}_part", routine.parameters, (piece,), scratch_words)
                stages.append(Invoke(part, arguments, 0))
    return replace(routine, stages=tuple(stages), scratch_words=scratch_words)


def _pieces(instructions: Sequence[Instruction], longest: int, first_word: int) -> list[StraightLine]:
    pieces = []
    live: set[int] = set()
    for start in reversed(range(0, len(instructions), longest)):
        body = instructions[start : start + longest]
        written = {instruction.register for instruction in body if not isinstance(instruction, Store)}
        saves = [Store(Address(SCRATCH, first_word + register), register) for register in sorted(live & written)]
        needed: set[int] = set()
        for instruction in reversed(body):
            if isinstance(instruction, Store):
                needed.add(instruction.register)
            else:
                needed.discard(instruction.register)
                if isinstance(instruction, Compute):
                    needed.update(operand for operand in instruction.operands if isinstance(operand, int))
        restores = [Load(register, Address(SCRATCH, first_word + register)) for register in sorted(needed)]
        pieces.append(StraightLine((*restores, *body, *saves)))
        live = live - written | needed
    return pieces[::-1]
