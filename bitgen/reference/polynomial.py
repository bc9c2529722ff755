"""Polynomials over GF(2). Bit i of an integer is the coefficient of z^i."""

from collections.abc import Iterable


def from_exponents(powers: Iterable[int]) -> int:
    return sum(1 << power for power in powers)


def exponents(f: int) -> list[int]:
    """The exponents of f's terms, highest first."""
    return [i for i in reversed(range(f.bit_length())) if f >> i & 1]


def show(f: int) -> str:
    return "+".join({0: "1", 1: "x"}.get(i, f"x^{i}") for i in exponents(f))


def multiply(f: int, g: int) -> int:
    multiples = [0, f]
    for shift in (1, 2, 3):
        shifted = f << shift
        multiples += [multiple ^ shifted for multiple in multiples]
    product = 0
    for byte in g.to_bytes((g.bit_length() + 7) // 8, "big"):
        product = product << 8 ^ multiples[byte >> 4] << 4 ^ multiples[byte & 15]
    return product


def square(f: int) -> int:
    # Reading binary digits in base 4 puts a zero between each two.
    return int(f"{f:b}", 4)


def remainder(f: int, g: int) -> int:
    length = g.bit_length()
    while (excess := f.bit_length() - length) >= 0:
        f ^= g << excess
    return f


def gcd(f: int, g: int) -> int:
    while g:
        f, g = g, remainder(f, g)
    return f


def is_irreducible(f: int) -> bool:
    """Ben-Or's test: a factor of degree d would divide z^(2^d) + z."""
    power = 0b10
    for _ in range((f.bit_length() - 1) // 2):
        power = remainder(square(power), f)
        if gcd(f, power ^ 0b10) != 1:
            return False
    return f > 1
