"""Solves many planted problems in one group, to set the mean work beside theory."""

import time
from dataclasses import dataclass, replace
from math import sqrt
from random import Random
from statistics import NormalDist, fmean, stdev
from typing import Any

from ecdlp.options import Options
from ecdlp.problems import Problem, curve_of
from ecdlp.progress import progress_bar
from ecdlp.results import Settings
from ecdlp.solver import solve_by_rho
from ecdlp.walks.koblitz import search_for

_CONFIDENCE = 0.95


@dataclass(frozen=True, kw_only=True)
class Experiment(Settings):
    problems: int
    mean_iterations: float  # with start points, unfinished walks and replay
    expected_iterations: float
    non_randomness: float
    ratio: float
    ratio_interval: tuple[float, float]  # by the normal approximation
    seconds: float


def experiment(problem: Problem, problems: int, options: Options) -> Experiment:
    """Each of the problems has the given P, and a fresh Q."""
    search = search_for(replace(problem, Q=problem.P), options.rule)
    random, began, work = Random(options.seed), time.perf_counter(), []
    with progress_bar("Solving", options.progress) as show:
        for done in range(1, problems + 1):
            target = curve_of(problem).multiply(random.randrange(1, search.order), problem.P)
            assert target
            planted = replace(search, problem=replace(problem, Q=target))
            solution = solve_by_rho(planted, replace(options, seed=random.getrandbits(64), progress=False))
            work.append(solution.iterations)
            show(done / problems, sum(work) / (time.perf_counter() - began))
    expected = search.statistics.expected_iterations
    ratio = fmean(work) / expected
    margin = NormalDist().inv_cdf((1 + _CONFIDENCE) / 2) * stdev(work) / sqrt(problems) / expected
    used: dict[str, Any] = {name: getattr(solution, name) for name in Settings.__dataclass_fields__}
    used["seed"] = options.seed
    return Experiment(
        problems=problems,
        mean_iterations=fmean(work),
        expected_iterations=expected,
        non_randomness=search.statistics.non_randomness,
        ratio=ratio,
        ratio_interval=(ratio - margin, ratio + margin),
        seconds=time.perf_counter() - began,
        **used,
    )
