"""The distribution of weights in ⟨P⟩, and all that follows from it.

Whatever defines a walk (the default cutoff, the step limit) is computed exactly, so that it is the same on
every machine.
"""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import ceil, comb, pi, sqrt

from bitgen.errors import InputError
from ecdlp.walks.rules import Frobenius

_PATIENCE = 20  # mean walk lengths before a walk is taken to be in a cycle
MAX_STEPS = 2**62
_SHORTEST_DEFAULT_WALK = 16
_FEWEST_DISTINGUISHED_CLASSES = Fraction(1, 1000)


@dataclass(frozen=True)
class WalkStatistics:
    """x is modelled as `orbit` random bits of one parity, repeated to length m. For prime m, orbit is m."""

    order: int
    m: int
    orbit: int
    parity: int
    rule: Frobenius

    @cached_property
    def weight_chances(self) -> dict[int, Fraction]:
        ones = range(2 - self.parity, self.orbit + 1, 2)  # x = 0 has order 2
        return {w * self.m // self.orbit: Fraction(comb(self.orbit, w), 1 << self.orbit - 1) for w in ones}

    @cached_property
    def cutoff_chances(self) -> dict[int, Fraction]:
        """θ, the chance of being distinguished, for each cutoff that is a possible weight."""
        return dict(zip(self.weight_chances, accumulate(self.weight_chances.values()), strict=True))

    def chance(self, cutoff: int) -> Fraction:
        return max((chance for weight, chance in self.cutoff_chances.items() if weight <= cutoff), default=Fraction())

    def step_limit(self, cutoff: int) -> int:
        return min(ceil(_PATIENCE / self.chance(cutoff)), MAX_STEPS)

    @property
    def classes(self) -> Fraction:
        return Fraction(self.order, 2 * self.orbit)

    @cached_property
    def default_cutoff(self) -> int:
        """The least at which walks average at most (ℓ/m)^¼ / 16 steps, or 16 if that is more."""
        longest_to_the_fourth = max(Fraction(self.order, self.orbit * 16**4), Fraction(_SHORTEST_DEFAULT_WALK**4))
        return next(c for c, chance in self.cutoff_chances.items() if chance**4 * longest_to_the_fourth >= 1)

    @cached_property
    def least_cutoff(self) -> int:
        chances = self.cutoff_chances.items()
        return next(c for c, chance in chances if chance * self.classes >= _FEWEST_DISTINGUISHED_CLASSES)

    def resolve_cutoff(self, cutoff: int | None) -> int:
        """The user's cutoff, checked, or else the default."""
        if cutoff is None:
            return self.default_cutoff
        if cutoff < self.least_cutoff:
            raise InputError(
                f"no point of this group can be expected to meet the cutoff {cutoff}: "
                f"the least is {self.least_cutoff} and the default {self.default_cutoff}"
            )
        return cutoff

    @cached_property
    def power_chances(self) -> dict[int, Fraction]:
        """The chance of each j, modulo the orbit's length."""
        chances: defaultdict[int, Fraction] = defaultdict(Fraction)
        for weight, chance in self.weight_chances.items():
            chances[(self.rule.power_for(weight) - 1) % self.orbit + 1] += chance
        return dict(sorted(chances.items()))

    @cached_property
    def non_randomness(self) -> float:
        """Two points that take the same branch cannot collide, which delays the first collision."""
        # With one branch the walk is a permutation, and walks meet only at their starts.
        return 1 / sqrt(max(1 - sum(chance**2 for chance in self.power_chances.values()), 1 / _SHORTEST_DEFAULT_WALK))

    @property
    def expected_iterations(self) -> float:
        return sqrt(pi * self.classes / 2) * self.non_randomness
