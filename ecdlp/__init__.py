"""Elliptic-curve discrete logarithms by parallel Pollard rho, on kernels that bitgen generates.

The names in `__all__` are the public interface. Submodules are internal and may change.
"""

from bitgen.errors import InputError, Unavailable
from ecdlp.errors import NoSolution, Unsolved
from ecdlp.estimates import estimate
from ecdlp.problems import Problem
from ecdlp.reading import load
from ecdlp.solver import solve
from ecdlp.walking import advance, start_point, walk
from ecdlp.walks.rules import Frobenius

__all__ = [
    "Frobenius",
    "InputError",
    "NoSolution",
    "Problem",
    "Unavailable",
    "Unsolved",
    "advance",
    "estimate",
    "load",
    "solve",
    "start_point",
    "walk",
]
