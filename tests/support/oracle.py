"""Field arithmetic by galois, which shares no code with ours."""

from functools import cache

import galois


@cache
def galois_field(modulus):
    degree = modulus.bit_length() - 1
    return galois.GF(2**degree, irreducible_poly=modulus, primitive_element=2, verify=False, compile="python-calculate")


@cache
def _basis(modulus, generator, normal):
    beta = galois_field(modulus)(generator)
    elements = [beta]
    while len(elements) < modulus.bit_length() - 1:
        elements.append(elements[-1] * (elements[-1] if normal else beta))
    return [int(element) for element in elements]


def from_coordinates(modulus, generator, bits, normal=True):
    """The element with these coordinates on β^(2^i), or else on β^(i+1)."""
    total = 0
    for i, element in enumerate(_basis(modulus, generator, normal)):
        total ^= element * (bits >> i & 1)
    return galois_field(modulus)(total)
