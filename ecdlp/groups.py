"""The structure of ⟨P⟩: its order, whether it holds Q, and how Frobenius acts on it."""

from functools import lru_cache
from math import isqrt

from bitgen.errors import Unavailable
from ecdlp import integers
from ecdlp.curves import Affine, BinaryCurve, Curve, Point
from ecdlp.errors import NoSolution
from ecdlp.problems import Problem, curve_of


@lru_cache(maxsize=64)
def order_of_p(problem: Problem) -> int:
    """The problem's `order` may be a multiple of this."""
    curve, order = curve_of(problem), problem.order
    for factor in integers.factor(order):
        while order % factor == 0 and curve.multiply(order // factor, problem.P) is None:
            order //= factor
        if order % factor == 0 and not integers.is_prime(factor):
            raise Unavailable(f"cannot factor a {factor.bit_length()}-bit part of the order; give P's exact order")
    return order


def check_order_of_q(problem: Problem) -> None:
    if curve_of(problem).multiply(order_of_p(problem), problem.Q) is not None:
        raise NoSolution("Q is not a multiple of P: the order of Q does not divide the order of P")


def koblitz_trace(a: int) -> int:
    """Frobenius satisfies σ² − trace·σ + 2 = 0."""
    return 1 if a else -1


def koblitz_group_order(m: int, a: int) -> int:
    previous, trace = 2, koblitz_trace(a)
    for _ in range(m - 1):
        previous, trace = trace, koblitz_trace(a) * trace - 2 * previous
    return (1 << m) + 1 - trace


def frobenius_eigenvalue(curve: BinaryCurve, point: Affine, order: int) -> int | None:
    """The s with σ(point) = [s]point, if there is one. The point's order is an odd prime."""
    trace = koblitz_trace(curve.a)
    # σ^m = 1 reads uσ + v = 1. Unless the order divides u, that gives s with no square root.
    u, v = 0, 1
    for _ in range(curve.field.m):
        u, v = trace * u + v, -2 * u
    if u % order:
        candidates = [(1 - v) * pow(u, -1, order)]
    else:
        root = integers.square_root(trace * trace - 8, order)
        candidates = [] if root is None else [(trace + sign * root) * pow(2, -1, order) for sign in (1, -1)]
    image = curve.frobenius(point)
    return next((s % order for s in candidates if curve.multiply(s % order, point) == image), None)


def small_logarithm(curve: Curve, base: Affine, target: Affine, order: int) -> tuple[int | None, int]:
    """Baby-step giant-step: the least logarithm or None, and the additions made."""
    stride = isqrt(order - 1) + 1
    babies: dict[Point, int] = {}
    point: Point = None
    for baby in range(stride):
        babies.setdefault(point, baby)
        point = curve.add(point, base)
    giant_step, point = curve.negate(point), target
    for giant in range(stride):
        if point in babies:
            return giant * stride + babies[point], stride + giant
        point = curve.add(point, giant_step)
    return None, 2 * stride
