"""What this machine can run."""

import ctypes
import os
import sys
from functools import cache

from bitgen.emit import frames
from bitgen.errors import Unavailable, choose
from bitgen.runtime.loader import bind, load_generated
from bitgen.targets import TARGETS

_FASTEST_FIRST = ("avx512", "avx2", "neon")
_PLANNED_BACKENDS = ("cuda", "cuda-emulator", "spu-emulator", "cudaasm-emulator")


@cache
def runnable_targets() -> tuple[str, ...]:
    """Fastest first. The processor itself is asked, so a cache shared between machines cannot mislead."""
    probe = load_generated("cpu", lambda: frames.render("c/cpu.c.j2"))
    bind(probe, **{f"has_{name}": (ctypes.c_int,) for name in _FASTEST_FIRST})
    return (*(name for name in _FASTEST_FIRST if probe[f"has_{name}"]()), "c")


def check_backend(name: object, others: tuple[str, ...] = ()) -> str:
    return choose("backend", name, ("auto", *others, *TARGETS), _PLANNED_BACKENDS)


def resolve_backend(backend: str) -> str:
    """The target for `auto` or for a target's name, if this processor can run it."""
    targets = runnable_targets()
    if backend not in ("auto", *targets):
        raise Unavailable(f"this processor cannot run the {backend} back end; it can run {', '.join(targets)}")
    return targets[0] if backend == "auto" else backend


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
