"""What this machine can run."""

import os
import sys
from functools import cache

from bitgen.emit import frames
from bitgen.runtime.loader import load_generated

_FASTEST_FIRST = ("avx512", "avx2", "neon")


@cache
def runnable_targets() -> tuple[str, ...]:
    """Fastest first. The processor itself is asked, so a cache shared between machines cannot mislead."""
    probe = load_generated("cpu", lambda: frames.render("c/cpu.c.j2"))
    return (*(name for name in _FASTEST_FIRST if probe[f"has_{name}"]()), "c")


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
