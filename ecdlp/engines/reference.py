"""The walk in plain Python, one at a time."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from bitgen import limbs
from ecdlp.curves import Point
from ecdlp.engines.jobs import Engine, Job, Records, Totals, Walker, record_type
from ecdlp.problems import curve_of
from ecdlp.walks import starts
from ecdlp.walks.classes import class_hash
from ecdlp.walks.koblitz import KoblitzWalk

_STEPS_A_RUN = 32


class ReferenceEngine(Engine):
    backend = "reference"
    name = "auto"  # plain Python has no choice of engine
    word_lanes = best_lanes = 1
    parallel = False
    walk_cost = 2
    replay_cost = 1

    def walker(self, job: Job) -> Walker:
        return _ReferenceWalker(self.walk, job)


class _ReferenceWalker(Walker):
    def __init__(self, walk: KoblitzWalk, job: Job) -> None:
        self._walk = walk
        self._job = job
        self._ended: list[tuple[object, ...]] = []
        self._ticks = self._work()

    def run(self, iterations: int) -> Records:
        for _ in islice(self._ticks, min(iterations, _STEPS_A_RUN)):
            pass
        ended, self._ended = self._ended, []
        return np.array(ended, record_type(self._walk.m))

    def _work(self) -> Iterator[None]:
        """Pauses after each step and each walk."""
        job, iterations = self._job, 0
        for index, start in enumerate(_start_points(job)):
            end, steps, distinguished = start, 0, False
            for steps, (end, weight) in enumerate(self._walk.trail(start)):  # noqa: B007
                self.totals = Totals(iterations + steps, index + 1, 1)
                distinguished = 0 < weight <= job.cutoff
                if distinguished or steps == job.step_limit:
                    break
                yield
            iterations += steps
            self.totals = Totals(iterations, index + 1, 0)
            x, y = end or (0, 0)
            digest = class_hash(self._walk.basis.to_normal(x), self._walk.m) if distinguished else 0
            self._ended.append(
                (job.first_index + index, steps, distinguished, digest, *limbs.from_ints((x, y), self._walk.m))
            )
            yield


def _start_points(job: Job) -> Iterator[Point]:
    if isinstance(job.starts, list):
        yield from job.starts
        return
    point, previous = None, None
    for seed in map(int, job.starts):
        if seed - 1 == previous:
            point = curve_of(job.problem).add(point, starts.seed_table(job.problem)[0])
        else:
            point = starts.start_point(job.problem, seed)
        previous = seed
        yield point
