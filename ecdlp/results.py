"""What the public calls return."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, overload

from bitgen.reference.linear import LinearMap
from ecdlp.engines.jobs import Engine, Records, decode
from ecdlp.options import Options
from ecdlp.walks import koblitz
from ecdlp.walks.rules import Frobenius

_DECODED_AT_ONCE = 4096


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options as they were used, with every automatic choice filled in."""

    backend: str
    engine: str
    threads: int
    rule: Frobenius
    cutoff: int | None
    seed: int
    seconds_limit: float | None
    iterations_limit: int | None
    walk_version: int = koblitz.VERSION


def settings(options: Options, engine: Engine | None, threads: int, cutoff: int | None) -> dict[str, Any]:
    """The fields that all results share. Without an engine, no walk was made."""
    return {
        "backend": engine.backend if engine else "reference",
        "engine": engine.name if engine else "auto",
        "threads": threads,
        "rule": options.rule,
        "cutoff": cutoff,
        "seed": options.seed,
        "seconds_limit": options.seconds,
        "iterations_limit": options.iterations,
    }


@dataclass(frozen=True, kw_only=True)
class Solution(Settings):
    k: int
    iterations: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Estimate(Settings):
    iterations: float
    seconds: float
    rate: float


class DistinguishedPoint(NamedTuple):
    seed: int
    steps: int
    x: int
    y: int
    hash: int


class DistinguishedPoints(Sequence[DistinguishedPoint]):
    """A read-only list that keeps its points packed: a few seconds can find millions."""

    def __init__(self, records: Records, to_polynomial: LinearMap | None) -> None:
        self._to_polynomial = to_polynomial
        self._records = records

    def __len__(self) -> int:
        return len(self._records)

    @overload
    def __getitem__(self, index: int) -> DistinguishedPoint: ...
    @overload
    def __getitem__(self, index: slice) -> list[DistinguishedPoint]: ...
    def __getitem__(self, index: int | slice) -> DistinguishedPoint | list[DistinguishedPoint]:
        if not isinstance(index, slice):
            return self[range(len(self))[index] :: len(self)][0]
        records = self._records[index]
        columns = (records[name].tolist() for name in ("index", "steps", "hash"))
        rows = zip(decode(records, self._to_polynomial), *columns, strict=True)
        return [
            DistinguishedPoint(seed, steps, point[0], point[1], digest) for point, seed, steps, digest in rows if point
        ]

    def __iter__(self) -> Iterator[DistinguishedPoint]:
        for start in range(0, len(self), _DECODED_AT_ONCE):
            yield from self[start : start + _DECODED_AT_ONCE]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(ours == theirs for ours, theirs in zip(self, other, strict=True))

    def __add__(self, other: Sequence[DistinguishedPoint]) -> list[DistinguishedPoint]:
        return [*self, *other]

    def __repr__(self) -> str:
        return f"<{len(self):,} distinguished points>"


@dataclass(frozen=True, kw_only=True)
class Walks(Settings):
    points: Sequence[DistinguishedPoint]
    abandoned: int
    iterations: int
    seconds: float
    stopped_by: str | None  # the limit that was reached, if any
