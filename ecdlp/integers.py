"""Number theory, through sympy. It is imported only when needed, because that takes longer than a small solve."""

from functools import cache
from math import isqrt

from ecdlp import catalogue

_TRIAL_LIMIT = 2**16
_FACTOR_FULLY_BELOW = 2**112


@cache
def _catalogue_primes() -> frozenset[int]:
    rows = catalogue.entries().values()
    return frozenset(int(row[key], 16) for row in rows for key in ("p", "order") if key in row)


def is_prime(n: int) -> bool:
    if n < _TRIAL_LIMIT**2:
        return n > 1 and all(n % divisor for divisor in range(2, isqrt(n) + 1))
    if n in _catalogue_primes():
        return True
    import sympy

    return bool(sympy.isprime(n))


def factor(n: int) -> dict[int, int]:
    """Factors and their exponents, within seconds. A factor above 2^112 may be left composite."""
    if is_prime(n):
        return {n: 1}
    import sympy

    factors: dict[int, int] = {}
    by_trial = sympy.factorint(n, limit=_TRIAL_LIMIT, use_rho=False, use_pm1=False, use_ecm=False)
    for part, exponent in by_trial.items():
        for piece, times in (sympy.factorint(part) if part < _FACTOR_FULLY_BELOW else {part: 1}).items():
            factors[int(piece)] = factors.get(int(piece), 0) + int(exponent * times)
    return factors


def square_root(n: int, prime: int) -> int | None:
    import sympy

    root = sympy.sqrt_mod(n, prime)
    return None if root is None else int(root)
