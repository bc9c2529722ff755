"""Makes Koblitz problems whose logarithm is known."""

from collections.abc import Iterator
from itertools import product
from random import Random

from bitgen.errors import InputError
from bitgen.fields import MAX_DEGREE, parse_field
from bitgen.reference import polynomial
from bitgen.reference.normal import normal_basis
from ecdlp import integers
from ecdlp.curves import Affine, BinaryCurve
from ecdlp.groups import koblitz_group_order
from ecdlp.problems import Problem


def plant(bits: int | None, m: int | None, a: int | None, random: Random) -> Problem:
    """A prime-order problem of that size, or the largest of that field, with random P and k."""
    if bits is None and m is None:
        raise InputError("give --bits, --m or both")
    m, a, order = _choose_group(bits, m, a)
    curve = BinaryCurve(parse_field(m), a, 1)
    cofactor = koblitz_group_order(m, a) // order
    base = None
    while base is None:
        base = curve.multiply(cofactor, random_point(curve, random))
    k = random.randrange(1, order)
    target = curve.multiply(k, base)
    assert target is not None
    return Problem(
        name=f"planted-m{m}-a{a}-{order.bit_length()}-bits",
        kind="binary",
        modulus=tuple(polynomial.exponents(curve.field.modulus)),
        a=a,
        b=1,
        P=base,
        Q=target,
        order=order,
        cofactor=cofactor,
        solution=k,
    )


def random_point(curve: BinaryCurve, random: Random) -> Affine:
    field, basis = curve.field, normal_basis(curve.field)
    while True:
        # With y = xz the curve is z² + z = c, and in normal basis each bit of z follows from the last.
        x = random.randrange(1, 1 << field.m)
        c = basis.to_normal(x ^ curve.a ^ field.mul(curve.b, field.square(field.inverse(x))))
        z = random.getrandbits(1)
        for i in range(1, field.m):
            z |= ((z >> i - 1 ^ c >> i) & 1) << i
        point = x, field.mul(x, basis.from_normal(z))
        if curve.contains(point):
            return point


def _choose_group(bits: int | None, m: int | None, a: int | None) -> tuple[int, int, int]:
    if m is None:
        # Prime degrees first: they have no subfields, whose points make easier problems.
        assert bits
        degrees = sorted(range(bits, min(2 * bits + 16, MAX_DEGREE) + 1), key=lambda d: not integers.is_prime(d))
    else:
        degrees = [parse_field(m).m]
    groups = _prime_subgroups(degrees, (0, 1) if a is None else (a,))
    seen = []
    for group in groups:
        if group[2].bit_length() == bits:
            return group
        seen.append(group)
    if not seen:
        raise InputError(f"found no subgroup of odd prime order on a Koblitz curve over GF(2^{m})")
    if bits is None:
        return max(seen, key=lambda group: group[2])
    nearest = sorted({order.bit_length() for _, _, order in seen}, key=lambda size: abs(size - bits))[:4]
    raise InputError(f"found no Koblitz subgroup of {bits} bits; the nearest sizes are {sorted(nearest)}")


def _prime_subgroups(degrees: list[int], coefficients: tuple[int, ...]) -> Iterator[tuple[int, int, int]]:
    """(m, a, order) for each odd prime that divides the number of points once."""
    for m, a in product(degrees, coefficients):
        for order, exponent in sorted(integers.factor(koblitz_group_order(m, a)).items(), reverse=True):
            if exponent == 1 and order > 2 and integers.is_prime(order):
                yield m, a, order
