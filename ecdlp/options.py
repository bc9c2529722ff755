"""The options that the public calls share: checked once, and recorded in every result."""

from __future__ import annotations

import hashlib
import secrets
from dataclasses import dataclass

import numpy as np

from bitgen.errors import InputError, choose, quote
from bitgen.runtime.cpu import check_backend, usable_cores
from bitgen.targets import TARGETS
from ecdlp.reading import read_integer
from ecdlp.walks.rules import Frobenius, read_rule

BACKENDS = ("auto", "reference", *TARGETS)
ENGINES = ("auto", "bitsliced")
_MAX_THREADS = 4096
_SEEDS_A_THREAD = 2**48


@dataclass(frozen=True)
class Options:
    backend: str
    engine: str
    threads: int
    rule: Frobenius
    cutoff: int | None
    seconds: float | None
    iterations: int | None
    seed: int
    progress: bool | None
    basis: str | None = None  # only the benchmark sets this

    def fresh_seeds(self, thread: int) -> range:
        """Consecutive seeds for one thread, from an offset that `seed` fixes."""
        offset = int.from_bytes(hashlib.shake_256(hex(self.seed).encode()).digest(8), "big") >> 1
        return range(offset + thread * _SEEDS_A_THREAD, offset + (thread + 1) * _SEEDS_A_THREAD)


def check_options(
    *,
    backend: str = "auto",
    engine: str = "auto",
    threads: int | None = None,
    rule: Frobenius | str | None = None,
    cutoff: int | None = None,
    seconds: float | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    progress: bool | None = None,
) -> Options:
    return Options(
        backend=check_backend(backend, ("reference",)),
        engine=choose("engine", engine, ENGINES, planned=("packed",)),
        threads=usable_cores() if threads is None else in_range("threads", threads, 1, _MAX_THREADS),
        rule=read_rule(rule),
        cutoff=None if cutoff is None else read_integer("cutoff", cutoff),
        seconds=None if seconds is None else _duration(seconds),
        iterations=None if iterations is None else in_range("iterations", iterations, 1),
        seed=secrets.randbits(48) if seed is None else read_integer("seed", seed),
        progress=progress,
    )


def in_range(name: str, value: object, least: int, most: int | None = None) -> int:
    # 1e9 may stand for a count, as long as the float is exact.
    if isinstance(value, float) and value.is_integer() and (abs(value) <= 2**53 or most is None):
        value = int(value)
    number = read_integer(name, value)
    if number < least or (most is not None and number > most):
        bounds = f"at least {least}" if most is None else f"from {least} to {most}"
        raise InputError(f"{name} must be {bounds}, not {quote(number)}")
    return number


def _duration(seconds: object) -> float:
    if (
        isinstance(seconds, bool)
        or not isinstance(seconds, int | float | np.integer | np.floating)
        or not 0 < seconds < 1e300
    ):
        raise InputError(f"seconds must be a positive, finite number, not {quote(seconds)}")
    return float(seconds)
