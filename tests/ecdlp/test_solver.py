import logging
from dataclasses import replace
from math import log2
from random import Random

import numpy as np
import pytest

import ecdlp
from bitgen.fields import parse_field
from bitgen.reference import polynomial
from ecdlp import groups, planted
from ecdlp.collisions import PointTable, Replayer
from ecdlp.curves import BinaryCurve
from ecdlp.estimates import prepare
from ecdlp.options import check_options
from ecdlp.problems import curve_of
from ecdlp.walks.koblitz import search_for
from tests.support.data import EDGE_CASES, INSTANCES, M23, M41, solution
from tests.support.tools import need_processor


@pytest.mark.parametrize(
    "name", ["m23-a0", "m41-a0", "m53-a0", "m83-a1", "m89-a0", "m89-a1", "m61-a0", "m71-a0", "m73-a1"]
)
def test_planted_instances(name):
    entry = INSTANCES[f"koblitz-{name}"]
    assert ecdlp.solve(entry | {"solution": 1}, seed=1).k == solution(entry)


@pytest.mark.parametrize("backend", ["reference", "c", "avx2", "avx512", "neon"])
@pytest.mark.parametrize("cutoff", [None, 4, 23])
def test_a_group_with_short_cycles(backend, cutoff):
    need_processor(backend)
    for seed in range(2):
        result = ecdlp.solve(M23, backend=backend, cutoff=cutoff, seed=seed)
        assert (result.k, result.backend) == (solution(M23), backend)


@pytest.mark.parametrize("case", [c for c in EDGE_CASES if c["expect"] != "bad input"], ids=lambda case: case["why"])
def test_edge_cases(case):
    if case["expect"] == "no solution":
        with pytest.raises(ecdlp.NoSolution):
            ecdlp.solve(case["problem"])
    elif case["problem"]["kind"] == "prime":
        with pytest.raises(ecdlp.Unavailable, match="prime curves are not supported yet"):
            ecdlp.solve(case["problem"])
    else:
        assert ecdlp.solve(case["problem"]).k == case["expect"]


@pytest.mark.parametrize(
    ("m", "a"), [(3, 1), (5, 0), (11, 1), (19, 1), (37, 0), (18, 0), (26, 0), (29, 0), (33, 1), (35, 1), (39, 0)]
)
def test_fresh_problems_over_small_and_composite_degrees(m, a):
    problem = planted.plant(None, m, a, Random(m))
    assert ecdlp.solve(problem, seed=m).k == problem.solution


def subgroup(m, a, order, seed):
    """Two random points of a prime order."""
    curve, random, points = BinaryCurve(parse_field(m), a, 1), Random(seed), []
    cofactor = groups.koblitz_group_order(m, a)
    while cofactor % order == 0:
        cofactor //= order
    while len(points) < 2:
        points += filter(None, [curve.multiply(cofactor, planted.random_point(curve, random))])
    modulus = tuple(polynomial.exponents(curve.field.modulus))
    return ecdlp.Problem(kind="binary", modulus=modulus, a=a, b=1, P=points[0], Q=points[1], order=order)


@pytest.mark.parametrize(("m", "a", "order"), [(69, 0, 2095853), (74, 0, 260999), (74, 0, 263293)])
def test_points_whose_x_lies_in_a_subfield(m, a, order):
    problem = subgroup(m, a, order, 1)
    assert search_for(problem).statistics.orbit < m
    assert curve_of(problem).multiply(ecdlp.solve(problem, backend="c", seed=1).k, problem.P) == problem.Q


def test_q_of_the_right_order_in_another_subgroup():
    # All 23² points of order dividing 23 lie on this curve.
    problem = subgroup(11, 0, 23, 2)
    curve = curve_of(problem)
    assert problem.Q not in [curve.multiply(k, problem.P) for k in range(23)]
    with pytest.raises(ecdlp.NoSolution, match="another subgroup"):
        ecdlp.solve(problem)
    with pytest.raises(ecdlp.Unavailable, match="Frobenius"):
        ecdlp.walk(problem)
    # 9 and 13 are the roots of s² + s + 2, so σ − 9 maps into the line on which σ is 13.
    on_a_line = curve.add(curve.frobenius(problem.P), curve.multiply(23 - 9, problem.P))
    with pytest.raises(ecdlp.NoSolution, match="another subgroup"):
        ecdlp.walk(replace(problem, P=on_a_line))


def test_the_mean_work_is_near_theory():
    problem, random = ecdlp.load(M41), Random(5)
    work = []
    for seed in range(60):
        k = random.randrange(1, problem.order)
        result = ecdlp.solve(replace(problem, Q=curve_of(problem).multiply(k, problem.P)), seed=seed, threads=1)
        assert result.k == k
        work.append(result.iterations)
    # √(πℓ/4m) · 1.102. Without negation it would be 1.41 times that, and without Frobenius 6.4 times.
    assert 0.8 < np.mean(work) / 113_090 < 1.4


@pytest.mark.parametrize("threads", [1, 2, 16, 64])
def test_the_82_bit_plan_wastes_little(threads):
    search = search_for(ecdlp.load(INSTANCES["koblitz-m83-a0"]))
    _, plan = prepare(search, check_options(threads=threads))
    assert plan.iterations + plan.walks + plan.replayed < 1.05 * search.statistics.expected_iterations


def plan_of(problem, **options):
    return prepare(search_for(ecdlp.load(problem)), check_options(**options))[1]


def test_the_table_finds_every_repeat():
    random, table, seen, pairs = np.random.default_rng(0), PointTable(), {}, []
    hashes = random.integers(0, 10**6, 20_000).astype(np.uint64) << np.uint64(44)
    for seeds in np.array_split(np.arange(len(hashes), dtype=np.uint64), np.sort(random.integers(0, 20_000, 200))):
        pairs += table.add(hashes[seeds], seeds)
    for seed, value in enumerate(hashes.tolist()):
        seen.setdefault(value, set()).add(seed)
    assert all(a != b and hashes[a] == hashes[b] for a, b in pairs)
    assert {seed for pair in pairs for seed in pair} == {s for same in seen.values() if len(same) > 1 for s in same}


def test_useless_and_false_collisions_give_nothing():
    problem = ecdlp.load(M41)
    replayer = Replayer(search_for(problem), 14)
    assert replayer.logarithm(5, 5 + problem.order) is None
    assert replayer.logarithm(5, 6) is None


def test_a_solve_goes_on_after_useless_collisions(monkeypatch):
    add = PointTable.add
    monkeypatch.setattr(PointTable, "add", lambda *arguments: [(3, 3), (3, 4), *add(*arguments)])
    assert ecdlp.solve(M23, seed=1).k == solution(M23)


def test_a_search_that_cannot_collide_ends(monkeypatch):
    monkeypatch.setattr(PointTable, "add", lambda *arguments: [])
    with pytest.raises(ecdlp.Unsolved, match="do not collide"):
        ecdlp.solve(M23, seed=1)


def test_limits_and_the_warning_before_a_hopeless_solve(caplog):
    with caplog.at_level(logging.WARNING), pytest.raises(ecdlp.Unsolved, match="iterations was reached") as stop:
        ecdlp.solve("ECC2K-130", iterations=10**6)
    assert 10**6 <= stop.value.iterations < 1.1 * 10**6
    assert "2^60.9" in caplog.text
    assert "years" in caplog.text
    with pytest.raises(ecdlp.Unsolved, match="seconds was reached"):
        ecdlp.solve("ECC2K-130", seconds=0.1)


def test_estimate():
    result = ecdlp.estimate("ecc2k-130")
    assert log2(result.iterations) == pytest.approx(60.9066, abs=1e-4)
    assert result.seconds == pytest.approx(result.iterations / result.rate, rel=0.01)
    # At a low cutoff walks merge long before they end, so not every lane costs a whole walk.
    low = ecdlp.estimate(INSTANCES["koblitz-m53-a0"], cutoff=8)
    assert plan_of(INSTANCES["koblitz-m53-a0"], cutoff=8).iterations < 200 * low.iterations
    assert ecdlp.estimate(M23, cutoff=23).seconds > 0


@pytest.mark.parametrize(
    ("problem", "options", "cause"),
    [
        ("ECCp-79", {}, "prime curves"),
        ("ECC2-79", {}, "other than Koblitz"),
        (M41, {"backend": "cuda"}, "cuda"),
        (M41, {"engine": "packed"}, "packed"),
    ],
)
def test_what_is_not_supported_says_so(problem, options, cause):
    for call in (ecdlp.solve, ecdlp.walk, ecdlp.estimate):
        with pytest.raises(ecdlp.Unavailable, match=f"{cause}.*not supported yet"):
            call(problem, **options)


def test_a_composite_order_says_so():
    problem = ecdlp.load(M41)
    even = curve_of(problem).add(problem.P, (0, 1))
    with pytest.raises(ecdlp.Unavailable, match="composite orders"):
        ecdlp.solve(replace(problem, P=even, order=2 * problem.order))
