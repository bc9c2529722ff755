"""Measures the walk on one core and on all, and against the core's logic limit."""

import sys
from dataclasses import dataclass
from statistics import median

from bitgen.runtime.ceiling import measure_ceiling
from bitgen.runtime.cpu import runnable_targets
from ecdlp.engines.choice import choose_engine
from ecdlp.estimates import measure_rate
from ecdlp.options import Options
from ecdlp.problems import Problem
from ecdlp.progress import announce
from ecdlp.walks.koblitz import search_for

DEFAULT_SECONDS = 10.0
_ROUNDS = 24
# A fixed yardstick for GF(2^131), whatever our circuits take: three-input gates, or two-input ones.
_YARDSTICK_GATES = {"avx512": 43_000, "avx2": 70_500, "neon": 70_500}


@dataclass(frozen=True)
class Benchmark:
    backend: str
    engine: str
    basis: str
    threads: int
    cutoff: int
    lanes: int
    rate_one_thread: float
    rate: float
    scaling: float
    ceiling: float | None
    share_of_limit: float | None
    peak_memory_bytes: int | None


def benchmark(problem: Problem, options: Options) -> Benchmark:
    """Shared machines change speed from moment to moment, so the measurements alternate and each keeps its best."""
    search = search_for(problem, options.rule)
    cutoff = search.statistics.resolve_cutoff(options.cutoff)
    engine = choose_engine(search.walk, options)
    threads = options.threads if engine.parallel else 1
    vector_unit = runnable_targets()[0] if engine.backend == "c" else engine.backend
    rates: dict[int, list[float]] = {1: [], threads: []}
    ceiling = 0.0
    slot = (options.seconds or DEFAULT_SECONDS) / _ROUNDS / (len(rates) + 1)
    with announce("Measuring", options.progress):
        for _ in range(_ROUNDS):
            if vector_unit in _YARDSTICK_GATES:
                ceiling = max(ceiling, measure_ceiling(vector_unit, slot))
            for count, samples in rates.items():
                samples.append(measure_rate(search, options, engine, count, engine.best_lanes, cutoff, slot))
    has_yardstick = ceiling and search.walk.m == 131
    return Benchmark(
        backend=engine.backend,
        engine=engine.name,
        basis=engine.basis,
        threads=threads,
        cutoff=cutoff,
        lanes=engine.best_lanes,
        rate_one_thread=max(rates[1]),
        rate=max(rates[threads]),
        # One core has a quiet moment more often than all have, so the ratio of the bests would be too low.
        scaling=median(many / one for many, one in zip(rates[threads], rates[1], strict=True)),
        ceiling=ceiling or None,
        share_of_limit=max(rates[1]) * _YARDSTICK_GATES[vector_unit] / ceiling if has_yardstick else None,
        peak_memory_bytes=_peak_memory(),
    )


def _peak_memory() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
