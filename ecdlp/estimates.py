"""How much work a problem is, and how long that takes here."""

import time

from ecdlp.engines.choice import choose_engine
from ecdlp.engines.jobs import Engine
from ecdlp.options import Options, check_options
from ecdlp.planning import Plan, fresh_jobs, plan_search
from ecdlp.reading import Source, load
from ecdlp.results import Estimate, settings
from ecdlp.runner import Run
from ecdlp.walks.koblitz import Search, search_for
from ecdlp.walks.rules import Frobenius

_TRIAL_SECONDS = 0.4
_REPLAY_TRIAL_STEPS = 50


def estimate(
    problem: Source,
    *,
    backend: str = "auto",
    engine: str = "auto",
    threads: int | None = None,
    rule: Frobenius | str | None = None,
    cutoff: int | None = None,
    seed: int | None = None,
) -> Estimate:
    """The mean iterations of a solve, from theory, and its mean seconds here, from a short trial."""
    options = check_options(backend=backend, engine=engine, threads=threads, rule=rule, cutoff=cutoff, seed=seed)
    search = search_for(load(problem), options.rule)
    return forecast(search, options, *prepare(search, options))


def prepare(search: Search, options: Options) -> tuple[Engine, Plan]:
    search.statistics.resolve_cutoff(options.cutoff)  # refuse a bad one before building a kernel
    engine = choose_engine(search.walk, options, search.statistics.expected_iterations)
    return engine, plan_search(search, engine, options)


def forecast(search: Search, options: Options, engine: Engine, plan: Plan) -> Estimate:
    rate = measure_rate(search, options, engine, plan.threads, plan.lanes, plan.cutoff, _TRIAL_SECONDS)
    began, point = time.perf_counter(), search.problem.P
    for _ in range(_REPLAY_TRIAL_STEPS):
        point = search.walk.step(point) or search.problem.P
    replay_seconds = plan.replayed * (time.perf_counter() - began) / _REPLAY_TRIAL_STEPS
    return Estimate(
        iterations=search.statistics.expected_iterations,
        seconds=plan.iterations / rate + replay_seconds,
        rate=rate,
        **settings(options, engine, plan.threads, plan.cutoff),
    )


def measure_rate(
    search: Search, options: Options, engine: Engine, threads: int, lanes: int, cutoff: int, seconds: float
) -> float:
    """Iterations a second. A walk that ends where it starts counts as one."""
    with Run(engine, fresh_jobs(search, options, threads, lanes, cutoff)) as run:
        for _ in run:
            if run.seconds >= seconds and run.started:
                break
    return run.rate or run.started / run.seconds
