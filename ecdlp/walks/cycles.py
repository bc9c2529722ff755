"""Refuses a Frobenius rule whose walks would fall into fruitless cycles.

A step multiplies a point by 1 + s^j, where s is the eigenvalue of σ. If a few such factors multiply to ±s^i,
then a walk that takes those steps in any order is back in its own class, and repeats them for ever.
"""

from collections import Counter
from itertools import combinations_with_replacement, count
from math import comb, factorial, prod

from bitgen.errors import InputError
from ecdlp.walks.statistics import WalkStatistics

_MOST_PRODUCTS_OF_ONE_LENGTH = 50_000
_LONGEST_CYCLE = 24
_TOLERABLE_SHARE_OF_WALKS = 0.1


def refuse_cycles(statistics: WalkStatistics, eigenvalue: int) -> None:
    order, chances = statistics.order, statistics.power_chances
    if stuck := [power for power in chances if power % statistics.orbit == 0]:
        raise InputError(f"the rule would cycle: the power {stuck[0]} leaves x as it is")
    if len(chances) < 2:
        raise InputError("the rule would cycle: with one power it only permutes the points, and walks never merge")
    factors = {power: 1 + pow(eigenvalue, power, order) for power in chances}
    symmetries = {sign * pow(eigenvalue, i, order) % order for i in range(statistics.m) for sign in (1, -1)}
    walk_length = 1 / statistics.chance(statistics.default_cutoff)
    share = 0.0
    for length in count(1):
        if length > _LONGEST_CYCLE or comb(len(factors) + length - 1, length) > _MOST_PRODUCTS_OF_ONE_LENGTH:
            return
        for steps in combinations_with_replacement(factors, length):
            if prod(factors[power] for power in steps) % order in symmetries:
                orders = factorial(length) // prod(map(factorial, Counter(steps).values()))
                share += float(orders * prod(chances[power] for power in steps) * walk_length)
                if share > _TOLERABLE_SHARE_OF_WALKS:
                    raise InputError(f"the rule would cycle: steps with the powers {list(steps)} return to their class")
