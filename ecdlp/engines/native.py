"""The bitsliced walk on this processor: loads the generated kernel and drives it."""

from __future__ import annotations

import ctypes
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitgen.runtime.batch import aligned_zeros
from bitgen.runtime.loader import bind, load_generated
from bitgen.targets import TARGETS
from ecdlp.engines.jobs import Engine, Job, Records, Totals, Walker, record_type
from ecdlp.walks import starts
from ecdlp.walks.koblitz import KoblitzWalk, best_basis

_SLOTS = 32
_RECORDS_A_RUN = 2**15
_SLOT_STEPS_A_RUN_AT_131 = 2000  # about 30 ms, on every target


class _NativeJob(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_uint64) for name in ("lanes", "cutoff", "step_limit", "count", "first_seed")),
        *((name, ctypes.c_void_p) for name in ("seeds", "starts", "multiples")),
    )


def kernel_source(walk: KoblitzWalk, target: str, basis: str | None = None) -> str:
    # The generator is imported only when the cache has no kernel.
    from bitgen.generate import source
    from bitgen.request import Request
    from ecdlp.engines.design import step_design

    request = Request(field=walk.curve.field, target=target, basis=basis)
    return source({"step": step_design(request, walk.curve.a, walk.rule)}, request, "kernel", origin="ecdlp")


@lru_cache(maxsize=32)
def _kernel(walk: KoblitzWalk, target: str, basis: str) -> ctypes.CDLL:
    # In a type-II basis, all moduli of one degree share a kernel.
    modulus = None if basis == best_basis(walk.m) == "normal" else walk.curve.field.modulus
    recipe = ["koblitz walk", walk.m, modulus, walk.curve.a, walk.rule.powers, target, basis]
    library = load_generated(recipe, lambda: kernel_source(walk, target, basis), [Path(__file__).parent.parent])
    pointer, count = ctypes.c_void_p, ctypes.c_uint64
    return bind(
        library,
        kernel_walk_size=(count, pointer),
        kernel_walk_start=(None, pointer, pointer),
        kernel_walk_run=(count, pointer, count, pointer, count, pointer),
    )


class NativeEngine(Engine):
    name = "bitsliced"
    parallel = True

    def __init__(self, walk: KoblitzWalk, target: str, basis: str | None = None) -> None:
        super().__init__(walk, basis or best_basis(walk.m))
        self.backend = target
        self.word_lanes = TARGETS[target].lanes
        self.best_lanes = _SLOTS * self.word_lanes
        # A step of a word grows about as m^1.7, and work on a single lane as m.
        self.step_time = (walk.m / 131) ** 1.7
        self.walk_cost = 2 + self.word_lanes / 16 * walk.m / 131 / self.step_time
        self.replay_cost = 5 * self.word_lanes * walk.m / 131 / self.step_time
        self.library = _kernel(walk, target, self.basis)

    def walker(self, job: Job) -> Walker:
        return _NativeWalker(self, job)


class _NativeWalker(Walker):
    def __init__(self, engine: NativeEngine, job: Job) -> None:
        self._engine = engine
        self._job = job
        self._arrays: list[NDArray[Any]] = []  # the kernel keeps pointers into these
        native = _NativeJob(job.lanes, min(job.cutoff, engine.walk.m), job.step_limit, len(job.starts))
        if isinstance(job.starts, list):
            native.starts = self._pin(engine.encode(job.starts))
        else:
            native.multiples = self._pin(engine.encode(starts.seed_table(job.problem)))
            if isinstance(job.starts, range):
                native.first_seed = job.starts.start
            else:
                native.seeds = self._pin(job.starts)
        self._state = self._pin(aligned_zeros(engine.library.kernel_walk_size(ctypes.byref(native)) // 8))
        self._records = np.empty(job.lanes + _RECORDS_A_RUN, record_type(engine.walk.m))
        engine.library.kernel_walk_start(self._state, ctypes.byref(native))

    def _pin(self, array: NDArray[Any]) -> int:
        self._arrays.append(np.ascontiguousarray(array))
        return self._arrays[-1].ctypes.data

    def run(self, iterations: int) -> Records:
        engine, totals = self._engine, (ctypes.c_uint64 * len(Totals._fields))()
        slot_steps = iterations // min(self._job.lanes, engine.word_lanes)
        effort = min(slot_steps, int(_SLOT_STEPS_A_RUN_AT_131 / max(engine.step_time, 0.1)))
        count = engine.library.kernel_walk_run(
            self._state, effort, self._records.ctypes.data, len(self._records), totals
        )
        self.totals = Totals(*totals)
        records = self._records[:count].copy()
        records["index"] += np.uint64(self._job.first_index)
        return records
