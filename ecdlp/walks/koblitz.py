"""The Koblitz walk on Python integers: R goes to R + σʲ(R), where the weight of x chooses j."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from bitgen.errors import Unavailable
from bitgen.reference.normal import NormalBasis, has_type2_basis, normal_basis
from ecdlp import groups, integers
from ecdlp.curves import Affine, BinaryCurve, Point
from ecdlp.errors import NoSolution
from ecdlp.problems import Problem, curve_of
from ecdlp.walks.cycles import refuse_cycles
from ecdlp.walks.rules import STANDARD_RULE, Frobenius
from ecdlp.walks.statistics import WalkStatistics

VERSION = 1


def best_basis(m: int) -> str:
    """For a bitsliced kernel. Products in any other normal basis take three dense linear maps."""
    return "normal" if has_type2_basis(m) else "polynomial"


@dataclass(frozen=True)
class KoblitzWalk:
    curve: BinaryCurve
    rule: Frobenius

    @property
    def m(self) -> int:
        return self.curve.field.m

    @cached_property
    def basis(self) -> NormalBasis:
        return normal_basis(self.curve.field)

    def weight(self, point: Affine) -> int:
        return self.basis.to_normal(point[0]).bit_count()

    def step(self, point: Point) -> Point:
        """The true group result, even where a kernel would meet a zero denominator."""
        return point and self.curve.add(point, self.curve.frobenius(point, self.rule.power_for(self.weight(point))))

    def advance(self, point: Point, steps: int) -> Point:
        """Skips whole laps of a cycle, which Brent's method finds, so that any count ends in a small group."""
        landmark, lap, patience = point, 0, 1
        while steps:
            point, steps, lap = self.step(point), steps - 1, lap + 1
            if point == landmark:
                steps %= lap
            elif lap == patience:
                landmark, lap, patience = point, 0, 2 * patience
        return point

    def trail(self, point: Point) -> Iterator[tuple[Affine, int]]:
        """Each point from this one on, with its weight. Ends where a step would divide by zero."""
        while point:
            weight = self.weight(point)
            yield point, weight
            image = self.curve.frobenius(point, self.rule.power_for(weight))
            point = self.curve.add(point, image) if image and image[0] != point[0] else None


@dataclass(frozen=True)
class Search:
    """A problem on which the walk can find the logarithm."""

    problem: Problem
    walk: KoblitzWalk
    order: int
    eigenvalue: int  # of Frobenius on ⟨P⟩
    statistics: WalkStatistics


def koblitz_curve(problem: Problem) -> BinaryCurve:
    curve = curve_of(problem)
    if not (isinstance(curve, BinaryCurve) and curve.is_koblitz):
        kind = "prime curves" if problem.kind == "prime" else "binary curves other than Koblitz curves"
        raise Unavailable(f"{kind} are not supported yet: the walk needs a binary curve with a = 0 or 1, b = 1")
    return curve


def walk_for(problem: Problem, rule: Frobenius = STANDARD_RULE) -> KoblitzWalk:
    return KoblitzWalk(koblitz_curve(problem), rule)


@lru_cache(maxsize=16)
def search_for(problem: Problem, rule: Frobenius = STANDARD_RULE) -> Search:
    groups.check_order_of_q(problem)
    walk, order = walk_for(problem, rule), groups.order_of_p(problem)
    if order == 2 or not integers.is_prime(order):
        raise Unavailable(f"the order of P, {order:#x}, is not an odd prime; composite orders are not supported yet")
    curve = walk.curve
    eigenvalue = groups.frobenius_eigenvalue(curve, problem.P, order)
    if eigenvalue is None:
        raise Unavailable("Frobenius does not map P to a multiple of P; such subgroups are not supported yet")
    # σ is no scalar on the whole torsion, so ⟨P⟩ is all of its eigenspace.
    if curve.frobenius(problem.Q) != curve.multiply(eigenvalue, problem.Q):
        raise NoSolution("Q is not a multiple of P: it has the same order, but lies in another subgroup")
    orbit = next(d for d in range(1, walk.m + 1) if pow(eigenvalue, d, order) in (1, order - 1))
    parity = walk.weight(problem.P) * orbit // walk.m % 2
    statistics = WalkStatistics(order, walk.m, orbit, parity, rule)
    # The standard rule cycles only in tiny groups, where abandoning walks is enough.
    if rule != STANDARD_RULE:
        refuse_cycles(statistics, eigenvalue)
    return Search(problem, walk, order, eigenvalue, statistics)
