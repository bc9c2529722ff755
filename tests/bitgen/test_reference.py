import hashlib
import subprocess
import sys

import galois
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitgen import InputError
from bitgen.fields import parse_field
from bitgen.reference import polynomial
from bitgen.reference.linear import LinearMap
from bitgen.reference.normal import has_type2_basis, normal_basis
from tests.support.oracle import from_coordinates, galois_field
from tests.support.tools import ROOT

# OEIS A054639, from 2 on.
TYPE2_DEGREES = [2, 3, 5, 6, 9, 11, 14, 18, 23, 26, 29, 30, 33, 35, 39, 41, 50, 51, 53, 65, 69, 74, 81, 83, 86, 89]
TYPE2_DEGREES += [90, 95, 98, 99, 105, 113, 119, 131]


@pytest.mark.parametrize("name", [2, 8, 64, 131, "x^18+x^17+x^16+x^15+x^12+x^11+x^9+x^5+x^4+x^3+x^2+x+1"])
@given(data=st.data())
def test_arithmetic_agrees_with_galois(name, data):
    field = parse_field(name)
    oracle = galois_field(field.modulus)
    a, b = (data.draw(st.integers(1, 2**field.m - 1)) for _ in range(2))
    assert field.mul(a, b) == oracle(a) * oracle(b)
    assert field.square(a) == oracle(a) ** 2
    assert field.frobenius(5)(a) == oracle(a) ** 32
    assert field.inverse(a) == oracle(a) ** -1


def test_irreducibility_counts_match_gauss():
    counts = [sum(map(polynomial.is_irreducible, range(1 << d, 2 << d))) for d in range(1, 11)]
    assert counts == [2, 1, 2, 3, 6, 9, 18, 30, 56, 99]


def test_the_degrees_with_a_type2_basis():
    assert [m for m in range(2, 132) if has_type2_basis(m)] == TYPE2_DEGREES


@pytest.mark.parametrize("m", [*TYPE2_DEGREES[:17], 131])
def test_the_normal_generator_is_a_root_of_the_type2_polynomial(m):
    field = parse_field(m)
    basis = normal_basis(field)
    beta = galois_field(field.modulus)(basis.generator)
    previous, value = beta**0, beta + beta**0
    for _ in range(m - 1):
        previous, value = value, beta * value + previous
    assert value == 0
    element = (1 << m) // 3
    assert from_coordinates(field.modulus, basis.generator, basis.to_normal(element)) == element


@pytest.mark.parametrize("m", [4, 8, 16, 61, 97])
def test_the_documented_generator_for_other_degrees(m):
    field = parse_field(m)
    digests = (hashlib.shake_256(f"bitgen normal basis {i}".encode()).digest(72) for i in range(99))

    def is_normal(candidate):
        conjugates = [galois_field(field.modulus)(candidate)]
        while len(conjugates) < m:
            conjugates.append(conjugates[-1] ** 2)
        return np.linalg.matrix_rank(galois.GF2([[int(c) >> i & 1 for i in range(m)] for c in conjugates])) == m

    candidates = (int.from_bytes(digest) % 2**m for digest in digests)
    assert normal_basis(field).generator == next(c for c in candidates if is_normal(c))


def test_a_singular_map_has_no_inverse():
    with pytest.raises(ZeroDivisionError):
        LinearMap([0b011, 0b110, 0b101]).inverse  # noqa: B018


@pytest.mark.parametrize("name", [131, "131", [0, 1, 2, 13, 131], "[131, 13, 2, 1, 0]", " Z**131 + z^13+z^2 + z + 1 "])
def test_ways_to_name_a_field(name):
    assert parse_field(name).modulus == galois.Poly.Str("x^131+x^13+x^2+x+1")


@pytest.mark.parametrize(
    ("degree", "exponents"),
    [(8, [8, 4, 3, 1, 0]), (163, [163, 7, 6, 3, 0]), (233, [233, 74, 0]), (283, [283, 12, 7, 5, 0])],
)
def test_a_bare_degree_gives_the_aes_and_nist_moduli(degree, exponents):
    assert polynomial.exponents(parse_field(degree).modulus) == exponents


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("x^4+x^2+1", "reducible"),
        ([5, 2], "reducible"),
        ([5, 2, 2, 0], "repeats"),
        (1, "degree"),
        ("x^999999999+x+1", "degree"),
        ([5, -1], "exponents"),
        ("x^5+y^2+1", "cannot read"),
        ("", "cannot read"),
    ],
)
def test_bad_fields(name, cause):
    with pytest.raises(InputError, match=cause):
        parse_field(name)


def test_the_judge_is_independent_and_bitgen_never_imports_ecdlp():
    for file in (ROOT / "bitgen" / "reference").glob("*.py"):
        imports = [line for line in file.read_text().splitlines() if "import" in line and "bitgen" in line]
        assert all(line.startswith("from bitgen.reference") for line in imports)
    probe = "import sys, bitgen.cli; sys.exit('ecdlp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0
