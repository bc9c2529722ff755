"""The public calls that walk without solving."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bitgen.errors import InputError, quote
from ecdlp.curves import Curve, Point
from ecdlp.engines.choice import choose_engine
from ecdlp.engines.jobs import NEVER_DISTINGUISHED, Engine, Job, Records, Seeds, decode
from ecdlp.options import Options, check_options, in_range
from ecdlp.planning import fresh_jobs, limited_lanes
from ecdlp.problems import Problem, check_point
from ecdlp.progress import progress_bar
from ecdlp.reading import Source, load, read_integer
from ecdlp.results import DistinguishedPoints, Walks, settings
from ecdlp.runner import Run
from ecdlp.walks import starts
from ecdlp.walks.koblitz import search_for, walk_for
from ecdlp.walks.rules import Frobenius
from ecdlp.walks.statistics import MAX_STEPS

DEFAULT_SECONDS = 10.0
DEFAULT_MAX_POINTS = 1_000_000
_POINTS_THAT_FILL_MEMORY = 25_000_000
_log = logging.getLogger("ecdlp")
_LAST_SEED = 2**starts.SEED_BITS - 1
_MAX_SEEDS = 2**48


class WalkInterrupted(KeyboardInterrupt):
    """Ctrl-C, with what had been found by then."""

    def __init__(self, result: Walks) -> None:
        super().__init__()
        self.result = result


def start_point(problem: Source, seed: int) -> Point:
    """Where the walk with this 64-bit seed starts. None is infinity."""
    return starts.start_point(load(problem), in_range("a seed", seed, 0, _LAST_SEED))


def walk(
    problem: Source,
    *,
    seeds: Iterable[int] | None = None,
    backend: str = "auto",
    engine: str = "auto",
    threads: int | None = None,
    rule: Frobenius | str | None = None,
    cutoff: int | None = None,
    seconds: float | None = None,
    iterations: int | None = None,
    max_points: int | None = None,
    seed: int | None = None,
    progress: bool | None = None,
) -> Walks:
    """Walk to distinguished points.

    With `seeds`, each is walked to its end unless a limit is given, and the points keep the seeds' order.
    Without, fresh seeds are walked until a limit: if none is given, 10 seconds or a million points.
    """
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
    given = None if seeds is None else _read_seeds(seeds)
    max_points = None if max_points is None else in_range("max_points", max_points, 1)
    search = search_for(load(problem), options.rule)
    cutoff = search.statistics.resolve_cutoff(options.cutoff)
    machine = choose_engine(search.walk, options)
    threads = options.threads if machine.parallel else 1
    if given is None:
        if options.seconds is options.iterations is max_points is None:
            options, max_points = replace(options, seconds=DEFAULT_SECONDS), DEFAULT_MAX_POINTS
        jobs = fresh_jobs(search, options, threads, limited_lanes(machine.best_lanes, threads, options), cutoff)
        expected = None
    else:
        jobs = _divide(search.problem, given, machine, options, cutoff, search.statistics.step_limit(cutoff))
        expected = len(given) / float(search.statistics.chance(cutoff))

    run = Run(machine, jobs, options.seconds, options.iterations)
    found, abandoned, interrupted = _collect(run, options, expected, max_points)
    if given is not None:
        found["index"] = found["index"] + np.uint64(given.start) if isinstance(given, range) else given[found["index"]]
    result = Walks(
        points=DistinguishedPoints(found, machine.to_polynomial),
        abandoned=abandoned,
        iterations=run.iterations,
        seconds=run.seconds,
        stopped_by=run.stopped_by,
        **settings(options, machine, len(jobs), cutoff),
    )
    if interrupted:
        raise WalkInterrupted(result)
    return result


def _collect(run: Run, options: Options, expected: float | None, max_points: int | None) -> tuple[Records, int, bool]:
    """The distinguished records in order, the number of the others, and whether Ctrl-C came."""
    parts, points, ended = [], 0, 0
    most = max_points or _POINTS_THAT_FILL_MEMORY

    def keep(records: Records) -> None:
        nonlocal points, ended
        parts.append(records[records["distinguished"] == 1])
        points, ended = points + len(parts[-1]), ended + len(records)

    try:
        with run, progress_bar("Walking", options.progress) as show:
            for records in run:
                keep(records)
                if points > most:
                    run.stopped_by = "max_points"
                    break
                limits = ((run.seconds, options.seconds), (run.iterations, options.iterations), (points, max_points))
                show(max(done / limit for done, limit in (*limits, (run.iterations, expected)) if limit), run.rate)
    except KeyboardInterrupt:
        run.stopped_by = "interrupt"
    keep(run.unread)
    found = np.concatenate(parts)
    parts.clear()
    interrupted = run.stopped_by == "interrupt"
    if points > most and not interrupted:
        run.stopped_by = "max_points"
        if not max_points:
            _log.warning("Stopped at %s points, to spare memory. Lower the cutoff, or raise max_points.", f"{most:,}")
    return found[np.argsort(found["index"])[:most]], ended - points, interrupted


def advance(
    problem: Source,
    points: Iterable[Point],
    steps: int,
    *,
    backend: str = "auto",
    engine: str = "auto",
    threads: int | None = None,
    rule: Frobenius | str | None = None,
    progress: bool | None = None,
) -> list[Point]:
    """The points after exactly that many steps. Any points of the curve will do; None is infinity."""
    options = check_options(backend=backend, engine=engine, threads=threads, rule=rule, progress=progress)
    steps = in_range("steps", steps, 0, MAX_STEPS)
    problem = load(problem)
    definition = walk_for(problem, options.rule)
    positions = [_read_point(definition.curve, f"point {i}", point) for i, point in enumerate(_items("points", points))]
    machine = choose_engine(definition, options)
    jobs = _divide(problem, list(positions), machine, options, NEVER_DISTINGUISHED, steps)
    with Run(machine, jobs) as run, progress_bar("Advancing", options.progress) as show:
        for records in run:
            ends = zip(
                records["index"].tolist(),
                records["steps"].tolist(),
                decode(records, machine.to_polynomial),
                strict=True,
            )
            for index, steps_made, point in ends:
                # A kernel stops at a zero denominator, which only points of small subfields meet.
                positions[index] = definition.advance(point, steps - steps_made)
            show(run.iterations / max(1, steps * len(positions)), run.rate)
    return positions


def _divide(
    problem: Problem, given: Seeds | list[Point], machine: Engine, options: Options, cutoff: int, step_limit: int
) -> list[Job]:
    """Share the walks out, to no more threads than have a word of lanes to fill."""
    words = -(-len(given) // machine.word_lanes)
    threads = min(options.threads if machine.parallel else 1, words)
    bounds = [len(given) * thread // max(threads, 1) for thread in range(threads + 1)]
    lanes = limited_lanes(machine.best_lanes, max(threads, 1), options)
    return [
        Job(problem, given[first:last], first, cutoff, step_limit, min(lanes, last - first))
        for first, last in pairwise(bounds)
    ]


def _items(name: str, values: Iterable[object]) -> Iterable[object]:
    if not isinstance(values, Iterable) or isinstance(values, str | bytes) or getattr(values, "ndim", 1) == 0:
        raise InputError(f"{name} must be a list or other iterable, not {quote(values)}")
    return values


def _read_seeds(seeds: Iterable[int]) -> Seeds:
    if isinstance(seeds, range) and seeds.step == 1 and seeds:
        for end in (seeds.start, seeds.stop - 1):
            in_range("a seed", end, 0, _LAST_SEED)
        in_range("the number of seeds", seeds.stop - seeds.start, 0, _MAX_SEEDS)
        return seeds
    return np.fromiter((in_range("a seed", seed, 0, _LAST_SEED) for seed in _items("seeds", seeds)), np.uint64)


def _read_point(curve: Curve, name: str, point: object) -> Point:
    if point is None:
        return None
    point = point.tolist() if isinstance(point, np.ndarray) else point
    if not isinstance(point, Sequence) or isinstance(point, str | bytes) or len(point) != 2:
        raise InputError(f"{name} must be a pair (x, y), or None for infinity, not {quote(point)}")
    checked = read_integer(f"the x of {name}", point[0]), read_integer(f"the y of {name}", point[1])
    check_point(curve, name, checked)
    return checked
