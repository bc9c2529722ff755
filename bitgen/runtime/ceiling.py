"""Measures the logic limit that CPU speed is quoted against."""

import ctypes
import time
from math import inf

from bitgen.emit import frames
from bitgen.runtime.loader import bind, load_generated
from bitgen.targets import TARGETS

# Each target's strongest logic instruction, writing register {0}, and that register's name as a clobber.
_INSTRUCTIONS = {
    "avx2": ("vpxor %%ymm14,%%ymm15,%%ymm{0}", "xmm{0}"),
    "avx512": ("vpternlogq $0x96,%%zmm14,%%zmm15,%%zmm{0}", "xmm{0}"),
    "neon": ("eor v{0}.16b,v14.16b,v15.16b", "v{0}"),
}
_CHAINS = range(12)
_UNROLL = 4
_ROUNDS = 2_000_000  # a burst of about 15 ms


def measure_ceiling(target_name: str, seconds: float) -> float:
    """Bit operations a second on one core, in the fastest burst of about that long a run."""
    target = TARGETS[target_name]
    instruction, clobber = _INSTRUCTIONS[target_name]
    lines = [instruction.format(chain) for chain in _CHAINS] * _UNROLL
    context = {"target": target, "lines": lines, "clobbers": [clobber.format(chain) for chain in _CHAINS]}
    library = load_generated(
        ["ceiling", target_name], lambda: frames.render("c/ceiling.c.j2", prefix="peak", PREFIX="PEAK", **context)
    )
    bind(library, spin=(None, ctypes.c_uint64))
    deadline, fastest = time.perf_counter() + seconds, inf
    while fastest == inf or time.perf_counter() < deadline:
        start = time.perf_counter()
        library.spin(_ROUNDS)
        fastest = min(fastest, time.perf_counter() - start)
    return _ROUNDS * len(lines) * target.lanes / fastest
