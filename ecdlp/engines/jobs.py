"""What every engine is given, and what it gives back."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bitgen import limbs
from bitgen.reference.linear import LinearMap
from ecdlp.curves import Point
from ecdlp.problems import Problem
from ecdlp.walks.koblitz import KoblitzWalk

Records = NDArray[np.void]
Seeds = range | NDArray[np.uint64]
NEVER_DISTINGUISHED = 0


def record_type(m: int) -> np.dtype[Any]:
    """The end of one walk. x and y are in the engine's basis, and both 0 for infinity."""
    counts = [(name, np.uint64) for name in ("index", "steps", "distinguished", "hash")]
    return np.dtype([*counts, *((axis, np.uint64, (limbs.count(m),)) for axis in "xy")])


@dataclass(frozen=True)
class Job:
    """Walks for one thread, from seeds or from given points. Records number them from `first_index`."""

    problem: Problem
    starts: Seeds | list[Point]
    first_index: int
    cutoff: int
    step_limit: int
    lanes: int


class Totals(NamedTuple):
    iterations: int = 0
    started: int = 0
    walking: int = 0


class Walker(ABC):
    """One job in progress. Only one thread uses it."""

    totals = Totals()

    @abstractmethod
    def run(self, iterations: int) -> Records:
        """Make about that many iterations, or fewer, so as to return within a small part of a second."""


class Engine(ABC):
    backend: str
    name: str
    word_lanes: int  # walks that cost no more time than one
    best_lanes: int  # walks at once that give the highest rate
    parallel: bool
    # Modelled costs, in iterations of this engine:
    walk_cost: float  # of starting one walk and recording its end
    replay_cost: float  # of one step in plain Python

    def __init__(self, walk: KoblitzWalk, basis: str = "polynomial") -> None:
        self.walk = walk
        self.basis = basis
        self.to_polynomial = walk.basis.from_normal if basis == "normal" else None

    @abstractmethod
    def walker(self, job: Job) -> Walker: ...

    def encode(self, points: Sequence[Point]) -> NDArray[np.uint64]:
        """A row for each point: the limbs of x and then of y, as records have them."""
        coordinates = limbs.from_ints([c for point in points for c in point or (0, 0)], self.walk.m)
        if self.to_polynomial:
            coordinates = limbs.apply_map(self.to_polynomial.inverse, coordinates)
        return coordinates.reshape(len(points), -1)


def decode(records: Records, to_polynomial: LinearMap | None) -> list[Point]:
    xs, ys = (limbs.apply_map(to_polynomial, records[axis]) if to_polynomial else records[axis] for axis in "xy")
    return [(x, y) if x or y else None for x, y in zip(limbs.to_ints(xs), limbs.to_ints(ys), strict=True)]
