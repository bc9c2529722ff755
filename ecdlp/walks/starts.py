"""Start points: seed s gives Q + [s + 1]T, for a pseudorandom multiple T of P."""

import hashlib
from functools import lru_cache

from ecdlp.curves import Point
from ecdlp.groups import order_of_p
from ecdlp.problems import Problem, curve_of

SEED_BITS = 64
_DOMAIN = b"ecdlp start points, version 1"


def stride_scalar(order: int) -> int:
    """The t with T = [t]P. It is never 0 modulo the order of P."""
    return 1 + int.from_bytes(hashlib.shake_256(_DOMAIN).digest(96), "big") % (order - 1)


def offset(order: int, seed: int) -> int:
    """The seed's start point is Q + [offset]P."""
    return (seed + 1) * stride_scalar(order) % order


def start_point(problem: Problem, seed: int) -> Point:
    curve = curve_of(problem)
    return curve.add(problem.Q, curve.multiply(offset(order_of_p(problem), seed), problem.P))


@lru_cache(maxsize=16)
def seed_table(problem: Problem) -> tuple[Point, ...]:
    """[2^i]T for each bit i of a seed, and then the start point of seed 0."""
    curve = curve_of(problem)
    doublings = [curve.multiply(stride_scalar(order_of_p(problem)), problem.P)]
    while len(doublings) < SEED_BITS:
        doublings.append(curve.add(doublings[-1], doublings[-1]))
    return *doublings, curve.add(problem.Q, doublings[0])
