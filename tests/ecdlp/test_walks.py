"""The walk's definition, and every back end against it."""

import hashlib
from dataclasses import replace
from math import log2
from random import Random

import pytest

import ecdlp
from ecdlp import planted
from ecdlp.engines.jobs import Job, decode
from ecdlp.problems import curve_of
from ecdlp.walks import starts
from ecdlp.walks.classes import class_hash
from ecdlp.walks.koblitz import search_for, walk_for
from tests.support.data import GENERAL_VECTORS, INSTANCES, M23, M41, WALK_VECTORS, problem_named
from tests.support.kernels import WalkProgram
from tests.support.tools import need_processor

NATIVE = ("c", "avx2", "avx512", "neon")
VECTOR_PROBLEMS = sorted({vector["problem"] for vector in WALK_VECTORS})


@pytest.fixture(params=("reference", *NATIVE))
def backend(request):
    need_processor(request.param)
    return request.param


@pytest.fixture(params=NATIVE)
def native(request):
    need_processor(request.param)
    return request.param


def check_vectors(name, advance):
    problem = ecdlp.load(problem_named(name))
    vectors = [vector for vector in (*WALK_VECTORS, *GENERAL_VECTORS) if vector["problem"] == name]
    assert vectors
    for vector in vectors:
        (end,) = advance(problem, [getattr(problem, vector["start"])], vector["steps"])
        assert end == (int(vector["x"], 16), int(vector["y"], 16))
        assert walk_for(problem).weight(end) == vector["weight"]


def outcome(result):
    return list(result.points), result.abandoned, result.iterations


@pytest.mark.parametrize("name", VECTOR_PROBLEMS)
def test_walk_vectors(name, backend):
    check_vectors(name, lambda *arguments: ecdlp.advance(*arguments, backend=backend))


@pytest.mark.parametrize("name", ["ECC2K-130", "koblitz-m83-a1"])
def test_walk_vectors_and_hashes_in_polynomial_basis(name, native, monkeypatch):
    options = {"seeds": range(50), "cutoff": ecdlp.load(problem_named(name)).m // 2 - 5}
    expected = ecdlp.walk(problem_named(name), backend="reference", **options)
    monkeypatch.setattr(ecdlp.engines.native, "best_basis", lambda m: "polynomial")
    check_vectors(name, lambda *arguments: ecdlp.advance(*arguments, backend=native))
    assert ecdlp.walk(problem_named(name), backend=native, **options).points == expected.points


@pytest.mark.parametrize("name", ["ECC2K-95", "ECC2K-108", "koblitz-m61-a0"])
def test_vectors_for_fields_without_a_type2_basis(name, backend):
    check_vectors(name, lambda *arguments: ecdlp.advance(*arguments, backend=backend))


@pytest.mark.parametrize("name", [*VECTOR_PROBLEMS, "koblitz-m61-a0"])
def test_neon_walks_as_a_program_of_its_own(name, tmp_path):
    problem = ecdlp.load(problem_named(name))
    search = search_for(problem)
    program = WalkProgram(search.walk, "neon", tmp_path)
    check_vectors(
        name, lambda _, points, n: decode(program.records(Job(problem, points, 0, 0, n, 1)), program.to_polynomial)
    )

    cutoff, seeds = search.walk.m // 2 - 3, range(2**40, 2**40 + 700)
    records = program.records(Job(problem, seeds, 0, cutoff, search.statistics.step_limit(cutoff), 200))
    expected = ecdlp.walk(problem, seeds=seeds, cutoff=cutoff, backend="reference").points
    ours = zip(records["steps"].tolist(), decode(records, program.to_polynomial), records["hash"].tolist(), strict=True)
    assert list(ours) == [(point.steps, (point.x, point.y), point.hash) for point in expected]


def test_start_points_follow_the_documented_rule():
    problem = ecdlp.load(M41)
    curve = curve_of(problem)
    t = 1 + int.from_bytes(hashlib.shake_256(b"ecdlp start points, version 1").digest(96)) % (problem.order - 1)
    for seed in (0, 1, 2**64 - 1):
        assert ecdlp.start_point(M41, seed) == curve.multiply(problem.solution + (seed + 1) * t, problem.P)
    assert ecdlp.start_point(M41 | {"order": 4 * problem.order}, 5) == ecdlp.start_point(M41, 5)


def test_the_class_hash_is_splitmix_of_the_least_rotation():
    def mix(z):
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    increment = 0x9E3779B97F4A7C15
    assert mix(increment) == 0xE220A8397B1DCDAF  # SplitMix64's first output from seed 0
    assert class_hash((5 << 64 | increment) << 40, 131) == mix(mix(mix(increment) ^ 5))
    problem = ecdlp.load("ECC2K-130")
    walk = walk_for(problem)
    conjugates = [walk.curve.frobenius(problem.P, power) for power in (0, 1, 77)]
    hashes = [class_hash(walk.basis.to_normal(x), 131) for x, _ in (*conjugates, problem.Q)]
    assert hashes[0] == hashes[1] == hashes[2] != hashes[3]


@pytest.mark.parametrize(
    ("name", "cutoff", "seeds"),
    [
        ("koblitz-m41-a0", 18, range(5000)),
        ("koblitz-m41-a0", 41, range(2**64 - 4500, 2**64)),
        ("koblitz-m41-a0", 12, [7, 2**64 - 1, 7, 0, *Random(1).sample(range(2**62), 60)]),
        ("koblitz-m83-a1", 33, range(0, 600, 3)),
        ("koblitz-m73-a1", 29, range(2**33, 2**33 + 300)),
        ("ECC2K-130", 56, range(10**9, 10**9 + 150)),
    ],
)
def test_every_back_end_gives_the_reference_points(name, cutoff, seeds, native):
    expected = ecdlp.walk(problem_named(name), seeds=seeds, cutoff=cutoff, backend="reference")
    assert [point.seed for point in expected.points] == list(seeds)
    for threads in (1, 3):
        result = ecdlp.walk(problem_named(name), seeds=seeds, cutoff=cutoff, backend=native, threads=threads)
        assert outcome(result) == outcome(expected)


def test_lanes_that_are_refilled_many_times_end_where_advance_does(native):
    result = ecdlp.walk(M41, seeds=range(100_000), cutoff=14, backend=native, threads=1)
    assert len(result.points) + result.abandoned == 100_000
    walk = walk_for(ecdlp.load(M41))
    for point in result.points[::2500]:
        trail = walk.trail(ecdlp.start_point(M41, point.seed))
        first = next((steps, at) for steps, (at, weight) in enumerate(trail) if weight <= 14)
        assert first == (point.steps, (point.x, point.y))


def test_walks_in_cycles_are_abandoned_without_harm_to_the_others(native):
    expected = ecdlp.walk(M23, seeds=range(16), cutoff=4, backend="reference")
    assert 3 < expected.abandoned < 13
    # θ = (C(23, 2) + C(23, 4)) / 2^22, so 20/θ is 9210.2.
    assert expected.iterations == sum(point.steps for point in expected.points) + 9211 * expected.abandoned
    assert outcome(ecdlp.walk(M23, seeds=range(16), cutoff=4, backend=native)) == outcome(expected)


@pytest.mark.parametrize("multiple", [1, 2, 3, -1, -2, -3, -5, 2047, -2053, 256, -261])
def test_exceptional_additions_in_start_points(multiple, native):
    """With Q a small multiple of T, some seeds' sums meet doublings and infinity."""
    problem = ecdlp.load(M41)
    k = multiple * starts.stride_scalar(problem.order) % problem.order
    problem = replace(problem, Q=curve_of(problem).multiply(k, problem.P))
    expected = ecdlp.walk(problem, seeds=range(4200), cutoff=41, backend="reference")
    assert expected.abandoned == (multiple < 0)
    assert outcome(ecdlp.walk(problem, seeds=range(4200), cutoff=41, backend=native, threads=1)) == outcome(expected)
    if multiple < 0:
        assert ecdlp.start_point(problem, -multiple - 1) is None


def test_a_zero_denominator_does_not_spoil_its_batch(backend):
    problem = ecdlp.load(M41)
    # (1, 0) has order 4 and (0, 1) order 2. Frobenius fixes both, so their steps are doublings.
    points = [problem.P, (1, 0), (0, 1), None, problem.Q]
    for steps, small in ((0, [(1, 0), (0, 1), None]), (1, [(0, 1), None, None]), (1000, [None] * 3)):
        first, last = ecdlp.advance(M41, [problem.P, problem.Q], steps, backend="reference")
        assert ecdlp.advance(M41, points, steps, backend=backend) == [first, *small, last]


@pytest.mark.parametrize(("m", "a"), [(5, 1), (7, 0), (11, 1), (14, 0), (33, 0), (65, 1)])
def test_small_and_composite_degrees(m, a, native):
    problem = planted.plant(None, m, a, Random(m))
    expected = ecdlp.walk(problem, seeds=range(100), backend="reference")
    assert outcome(ecdlp.walk(problem, seeds=range(100), backend=native)) == outcome(expected)
    points = [planted.random_point(curve_of(problem), Random(i)) for i in range(30)]
    assert ecdlp.advance(problem, points, 20, backend=native) == ecdlp.advance(problem, points, 20, backend="reference")


def test_statistics_match_the_published_constants():
    search = search_for(ecdlp.load("ECC2K-130"))
    assert search.eigenvalue == 196511074115861092422032515080945363956
    assert search.statistics.default_cutoff == 34
    assert log2(search.statistics.chance(35)) == pytest.approx(-25.27, abs=0.005)
    assert search.statistics.non_randomness == pytest.approx(1.069993, abs=1e-6)
    assert log2(search.statistics.expected_iterations) == pytest.approx(60.9066, abs=1e-4)
    for name, factor in (("koblitz-m23-a0", 1.143), ("koblitz-m41-a0", 1.102), ("koblitz-m83-a0", 1.075)):
        assert search_for(ecdlp.load(INSTANCES[name])).statistics.non_randomness == pytest.approx(factor, abs=5e-4)


@pytest.mark.parametrize("name", ["koblitz-m41-a0", "koblitz-m83-a1"])
def test_the_mean_walk_is_as_long_as_theory_says(name):
    result = ecdlp.walk(INSTANCES[name], seeds=range(40_000))
    chance = float(search_for(ecdlp.load(INSTANCES[name])).statistics.chance(result.cutoff))
    assert sum(point.steps for point in result.points) / len(result.points) == pytest.approx(1 / chance - 1, rel=0.05)


def test_limits(backend):
    result = ecdlp.walk(M41, iterations=5000, backend=backend, seed=1)
    assert (result.stopped_by, result.backend, result.seed) == ("iterations", backend, 1)
    assert 5000 <= result.iterations < 5500
    assert ecdlp.walk("ECC2K-130", seconds=0.05, backend=backend).stopped_by == "seconds"
    assert len(ecdlp.walk(M41, max_points=50, backend=backend).points) == 50
    assert ecdlp.walk(M41, seeds=range(10), max_points=10, backend=backend).stopped_by is None
    assert ecdlp.walk(M41, iterations=100, cutoff=41, backend=backend).stopped_by == "iterations"
    assert outcome(ecdlp.walk(M41, seeds=[], backend=backend)) == ([], 0, 0)
    assert ecdlp.advance(M41, [], 5, backend=backend) == []


def test_a_given_limit_replaces_the_default_limit_on_points():
    assert ecdlp.walk(M41, iterations=10**7).stopped_by == "iterations"
    assert len(ecdlp.walk(M41).points) <= 10**6


def test_a_seed_repeats_the_fresh_walks():
    first, again, other = (ecdlp.walk(M41, iterations=10**5, threads=1, seed=seed).points for seed in (1, 1, 2))
    assert first == again
    assert not {point.seed for point in first} & {point.seed for point in other}
    assert ecdlp.walk(M41, seeds=[first[-1].seed]).points == [first[-1]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cutoff": 1}, "cutoff"),
        ({"cutoff": -2}, "cutoff"),
        ({"seeds": [2**64]}, "seed"),
        ({"seeds": range(-1, 3)}, "seed"),
        ({"seeds": 5}, "seeds"),
        ({"threads": 0}, "threads"),
        ({"seconds": float("nan")}, "seconds"),
        ({"iterations": 1.5}, "iterations"),
        ({"backend": "abacus"}, "unknown backend"),
        ({"engine": "steam"}, "unknown engine"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(ecdlp.InputError, match=cause):
        ecdlp.walk(M41, **options)


@pytest.mark.parametrize(
    ("points", "steps", "cause"), [([(2, 3)], 1, "not on the curve"), ((1, 0), 1, "pair"), ([], -1, "steps")]
)
def test_bad_advance(points, steps, cause):
    with pytest.raises(ecdlp.InputError, match=cause):
        ecdlp.advance(M41, points, steps)
