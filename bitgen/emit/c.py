"""Routines as the functions of one C file."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from bitgen.emit import aarch64, assembly, expressions, frames, x86
from bitgen.ir.routine import SCRATCH, Instruction, Invoke, Routine, with_callees
from bitgen.targets import Target

_PRINTERS: dict[str, Callable[[Sequence[Instruction], str], list[str]]] = {
    "c": partial(expressions.statements, spelling=expressions.PORTABLE),
    "neon": partial(assembly.statements, instruction_set=aarch64.Neon),
    "avx2": partial(assembly.statements, instruction_set=x86.Avx2),
    "avx512": partial(assembly.statements, instruction_set=x86.Avx512),
}

_FRAME_NAMES = r"word.*|bits|row|transpose|pack|unpack|selftest.*|r[0-9]+_.*|LANES|API|ROUTINE|TARGET|LEAVE"


@dataclass(frozen=True)
class Frame:
    """A template that wraps routines into what the file exports. It sees them by name, as `routines`."""

    template: str
    routines: dict[str, Routine]
    context: dict[str, object] = field(default_factory=dict)


def identifier(text: str) -> str:
    """A C name for a user's function or file, clear of the names that the frames use."""
    name = re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")[:40] or "function"
    return f"{name}_" if re.fullmatch(_FRAME_NAMES, name) else name


def emit_c(exports: Sequence[Frame], target: Target, prefix: str, heading: Sequence[str], header: bool = False) -> str:
    """With `header`, exported functions are static inline, so that many files can include them."""
    routines = with_callees(routine for frame in exports for routine in frame.routines.values())
    names = {routine: f"{prefix}_r{i}_{routine.name}" for i, routine in enumerate(routines)}
    shared = {"prefix": prefix, "PREFIX": prefix.upper(), "target": target, "names": names}
    functions = [(routine, _body(routine, names, target, f"{prefix}_word")) for routine in routines]
    # Only the very same file may be skipped when it is included again.
    guard = hashlib.sha256("\n".join([*heading, *(body for _, body in functions)]).encode()).hexdigest()[:8].upper()
    wrappers = [frames.render(f.template, routines=f.routines, **shared, **f.context) for f in exports]
    return frames.render(
        "c/file.c.j2", heading=heading, header=header, guard=guard, functions=functions, exports=wrappers, **shared
    )


def _body(routine: Routine, names: dict[Routine, str], target: Target, word: str) -> str:
    lines = []
    for stage in routine.stages:
        if isinstance(stage, Invoke):
            places = [*stage.arguments, (SCRATCH, stage.scratch_offset)]
            arguments = ", ".join(f"{buffer} + {offset}" if offset else buffer for buffer, offset in places)
            lines.append(f"{names[stage.callee]}({arguments});")
        else:
            lines += _PRINTERS[target.name](stage.instructions, word)
    return "\n".join(f"    {line}" for line in lines)
