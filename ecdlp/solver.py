"""Parallel Pollard rho, modulo negation and Frobenius."""

import logging
import time
from dataclasses import replace

from bitgen.runtime.cpu import resolve_backend
from ecdlp import groups
from ecdlp.collisions import PointTable, Replayer
from ecdlp.errors import NoSolution, Unsolved
from ecdlp.estimates import forecast, prepare
from ecdlp.options import Options, check_options
from ecdlp.planning import fresh_jobs, plan_search
from ecdlp.problems import Problem
from ecdlp.progress import describe_count, describe_rate, describe_time, progress_bar
from ecdlp.reading import Source, load
from ecdlp.results import Solution, settings
from ecdlp.runner import Run
from ecdlp.walks.koblitz import Search, koblitz_curve, search_for
from ecdlp.walks.rules import Frobenius

_log = logging.getLogger("ecdlp")

# Smaller groups have too few classes for a walk: nearly every one falls into a cycle.
_SMALLEST_ORDER_FOR_RHO = 2**16
_WORTH_A_WARNING_SECONDS = 600
_SLOWEST_PLAUSIBLE_RATE = {False: 1e3, True: 1e6}  # in plain Python, and in a kernel
# Only a cutoff that almost no walk can reach makes a search overrun its mean this far.
_HOPELESS_OVERRUN = 50


def solve(
    problem: Source,
    *,
    backend: str = "auto",
    engine: str = "auto",
    threads: int | None = None,
    rule: Frobenius | str | None = None,
    cutoff: int | None = None,
    seconds: float | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    progress: bool | None = None,
) -> Solution:
    """The least k ≥ 0 with [k]P = Q. Raises NoSolution if there is none, and Unsolved at a limit."""
    options = check_options(
        backend=backend,
        engine=engine,
        threads=threads,
        rule=rule,
        cutoff=cutoff,
        seconds=seconds,
        iterations=iterations,
        seed=seed,
        progress=progress,
    )
    problem = load(problem)
    if groups.order_of_p(problem) < _SMALLEST_ORDER_FOR_RHO:
        return _solve_small(problem, options)
    return solve_by_rho(search_for(problem, options.rule), options)


def _solve_small(problem: Problem, options: Options) -> Solution:
    groups.check_order_of_q(problem)
    began, curve = time.perf_counter(), koblitz_curve(problem)
    if options.backend not in ("auto", "reference"):
        resolve_backend(options.backend)  # not used, but refused as it would be for a larger problem
    k, additions = groups.small_logarithm(curve, problem.P, problem.Q, groups.order_of_p(problem))
    if k is None or curve.multiply(k, problem.P) != problem.Q:
        raise NoSolution("Q is not a multiple of P: it lies in another subgroup")
    seconds = time.perf_counter() - began
    return Solution(k=k, iterations=additions, seconds=seconds, **settings(options, None, 1, None))


def solve_by_rho(search: Search, options: Options) -> Solution:
    engine, plan = prepare(search, options)
    if plan.iterations / _SLOWEST_PLAUSIBLE_RATE[engine.parallel] > _WORTH_A_WARNING_SECONDS:
        outlook = forecast(search, options, engine, plan_search(search, engine, replace(options, iterations=None)))
        if outlook.seconds > _WORTH_A_WARNING_SECONDS:
            _log.warning(
                "Expect %s iterations: about %s on this machine, at %s. Ctrl-C stops the search.",
                *(describe_count(plan.iterations), describe_time(outlook.seconds), describe_rate(outlook.rate)),
            )
    table, replayer, k = PointTable(), Replayer(search, plan.cutoff), None
    jobs = fresh_jobs(search, options, plan.threads, plan.lanes, plan.cutoff)
    hopeless = _HOPELESS_OVERRUN * (plan.iterations + plan.threads * plan.lanes * jobs[0].step_limit)
    run = Run(engine, jobs, options.seconds, options.iterations, plan.launch_iterations)
    with run, progress_bar("Solving", options.progress) as show:
        for records in run:
            found = records[records["distinguished"] == 1]
            logarithms = (replayer.logarithm(*pair) for pair in table.add(found["hash"], found["index"]))
            k = next((logarithm for logarithm in logarithms if logarithm is not None), None)
            if k is not None or run.iterations + run.started > hopeless:
                break
            show(run.iterations / plan.iterations, run.rate)
    work = run.iterations + run.started + replayer.steps
    if k is None:
        reason = f"the limit on {run.stopped_by} was reached"
        if run.stopped_by is None:
            reason = f"walks do not collide at the cutoff {plan.cutoff}, so try a higher one"
        raise Unsolved(f"unsolved after {work:,} iterations: {reason}", work, run.seconds)
    return Solution(k=k, iterations=work, seconds=run.seconds, **settings(options, engine, plan.threads, plan.cutoff))
