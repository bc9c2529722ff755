"""Finds walks that ended in the same class, and turns two of them into the logarithm."""

from collections import Counter
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ecdlp.curves import Point
from ecdlp.walks import starts
from ecdlp.walks.koblitz import Search

Column = NDArray[np.uint64]


class PointTable:
    """Class hashes with their seeds, 16 bytes a point, in sorted runs of falling size."""

    def __init__(self) -> None:
        self._runs: list[tuple[Column, Column]] = []

    def add(self, hashes: Column, seeds: Column) -> list[tuple[int, int]]:
        """Returns the pairs of seeds that now share a hash."""
        if not len(hashes):
            return []
        order = np.argsort(hashes)
        hashes, seeds = hashes[order], seeds[order]
        repeats = np.flatnonzero(hashes[1:] == hashes[:-1])
        pairs = list(zip(seeds[repeats].tolist(), seeds[repeats + 1].tolist(), strict=True))
        for old_hashes, old_seeds in self._runs:
            places = np.minimum(np.searchsorted(old_hashes, hashes), len(old_hashes) - 1)
            matches = old_hashes[places] == hashes
            pairs += zip(old_seeds[places[matches]].tolist(), seeds[matches].tolist(), strict=True)
        while self._runs and len(self._runs[-1][0]) < 4 * len(hashes):
            old_hashes, old_seeds = self._runs.pop()
            places = np.searchsorted(old_hashes, hashes)
            hashes, seeds = np.insert(old_hashes, places, hashes), np.insert(old_seeds, places, seeds)
        self._runs.append((hashes, seeds))
        return pairs


class Replayer:
    """Walks again in plain Python, counting the Frobenius powers that the kernels do not record."""

    def __init__(self, search: Search, cutoff: int) -> None:
        self.steps = 0
        self._search = search
        self._cutoff = cutoff

    def logarithm(self, seed: int, other_seed: int) -> int | None:
        """The checked logarithm, or None for a false match or a collision that says nothing about it."""
        search, curve, order = self._search, self._search.walk.curve, self._search.order
        (end, factor), (other_end, other_factor) = self._replay(seed), self._replay(other_seed)
        if end is None or other_end is None:
            return None
        for _ in range(search.walk.m):
            if other_end in (end, curve.negate(end)):
                break
            end, factor = curve.frobenius(end), factor * search.eigenvalue % order
        else:
            return None
        factor *= 1 if end == other_end else -1
        # Now factor·(k + offset) = other_factor·(k + other_offset).
        if (factor - other_factor) % order == 0:
            return None
        known = other_factor * starts.offset(order, other_seed) - factor * starts.offset(order, seed)
        k = known * pow(factor - other_factor, -1, order) % order
        return k if curve.multiply(k, search.problem.P) == search.problem.Q else None

    def _replay(self, seed: int) -> tuple[Point, int]:
        """The walk's distinguished point, and which multiple of its start that is."""
        search, order = self._search, self._search.order
        trail = search.walk.trail(starts.start_point(search.problem, seed))
        powers: Counter[int] = Counter()
        for point, weight in islice(trail, search.statistics.step_limit(self._cutoff) + 1):
            if weight <= self._cutoff:
                factor = 1
                for power, times in powers.items():
                    factor = factor * pow(1 + search.eigenvalue**power, times, order) % order
                return point, factor
            powers[search.walk.rule.power_for(weight)] += 1
            self.steps += 1
        return None, 0
