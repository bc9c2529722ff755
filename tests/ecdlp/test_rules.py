import json
from random import Random

import pytest

import ecdlp
from bitgen.reference.normal import normal_basis
from ecdlp import planted
from ecdlp.problems import curve_of
from ecdlp.walks.koblitz import search_for
from tests.support.data import INSTANCES, M23, M41, solution
from tests.support.tools import assert_refused, command

RULES = [(3, 5, 7), (10, 4), range(2, 18), (9, 3, 3, 30, 17), range(4, 20, 2)]


@pytest.mark.parametrize("powers", RULES, ids=str)
def test_other_powers_get_a_kernel_that_follows_the_definition(powers):
    problem, rule = ecdlp.load(M41), ecdlp.Frobenius(powers=powers)
    curve = curve_of(problem)
    points = expected = [planted.random_point(curve, Random(seed)) for seed in range(100)]
    for _ in range(5):
        weights = (normal_basis(curve.field).to_normal(x).bit_count() for x, _ in expected)
        images = (curve.frobenius(p, powers[w // 2 % len(powers)]) for p, w in zip(expected, weights, strict=True))
        expected = list(map(curve.add, expected, images))
    assert ecdlp.advance(M41, points, 5, rule=rule) == expected
    result = ecdlp.solve(M41, rule=rule, seed=1)
    assert (result.k, result.rule) == (solution(M41), rule)


def test_a_rule_in_polynomial_basis():
    options = {"seeds": range(40), "rule": "frobenius:3,7,12"}
    problem = INSTANCES["koblitz-m61-a0"]
    assert ecdlp.walk(problem, **options).points == ecdlp.walk(problem, backend="reference", **options).points


def test_spellings_of_the_standard_rule():
    assert ecdlp.Frobenius() == ecdlp.Frobenius(range(3, 11))
    for rule in (None, "Frobenius", "frobenius:3-10", str(ecdlp.Frobenius())):
        assert ecdlp.solve(M23, rule=rule).rule == ecdlp.Frobenius()


def test_two_even_branches_cost_the_root_of_two():
    statistics = search_for(ecdlp.load("ECC2K-130"), ecdlp.Frobenius([3, 4])).statistics
    assert statistics.non_randomness == pytest.approx(2**0.5)


@pytest.mark.parametrize(("powers", "cause"), [([5], "one power"), ([3, 44], "one power"), ([3, 41], "leaves x")])
def test_rules_that_would_cycle(powers, cause):
    with pytest.raises(ecdlp.InputError, match=f"would cycle.*{cause}"):
        ecdlp.solve(M41, rule=ecdlp.Frobenius(powers))


def test_a_short_relation_is_found():
    # (1 − s)(1 + s)(1 + s²)…(1 + s^256) = 1 − s^512, and 512 is 1 modulo 73.
    powers = [2**i % 73 for i in range(9)]
    with pytest.raises(ecdlp.InputError, match=r"would cycle: steps with the powers"):
        ecdlp.walk(INSTANCES["koblitz-m73-a1"], rule=ecdlp.Frobenius(powers))


@pytest.mark.parametrize("powers", [[], [0, 3], range(10**12), 5, "3,4", [3.5, 4]])
def test_bad_powers(powers):
    with pytest.raises(ecdlp.InputError, match="power"):
        ecdlp.Frobenius(powers)


def test_the_experiment_tells_a_poor_rule_from_a_good_one(tmp_path):
    (tmp_path / "m41").write_text(json.dumps(M41))

    def run(*options):
        return command("ecdlp", "experiment", tmp_path / "m41", "--seed", 1, "--threads", 1, "--count", *options)

    good, poor = (json.loads(run(150, "--json", *rule).stdout) for rule in ((), ("--rule", "frobenius:3,3,3,4")))
    assert good["expected_iterations"] == pytest.approx(113_090, rel=0.001)
    assert poor["mean_iterations"] > 1.2 * good["mean_iterations"]
    for result in (good, poor):
        low, high = result["ratio_interval"]
        assert 0.85 < low < result["ratio"] < high < 1.45
    assert "95% confidence" in run(2).stdout
    assert_refused(run(2, "--rule", "adding"), 2, "unknown rule")
