"""Every operation against galois: interpreted, and as compiled code for every target."""

from functools import cache

import galois
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bitgen.fields import parse_field
from bitgen.generate import final_pieces
from bitgen.ir.interpret import interpret
from bitgen.operations import find_operation
from bitgen.reference.normal import has_type2_basis, normal_basis
from bitgen.request import Request
from bitgen.targets import TARGETS
from tests.support.kernels import OperationsProgram
from tests.support.oracle import from_coordinates, galois_field

POWER = 5
ARITHMETIC = ("add", "mul", "square", "inverse", "msquare", "msquare_if")
OTHERS = ("multprep", "ppn", "ppp", "to_normal", "from_normal", "polymul", "reduce", "weight", "below")


def check_arithmetic(run, field, basis, a, b):
    element = galois_field(field.modulus)
    if basis == "normal":
        generator = normal_basis(field).generator
        element = lambda bits: from_coordinates(field.modulus, generator, bits)  # noqa: E731
    pairs = [(element(p), element(q)) for p, q in zip(a, b, strict=True)]

    def values(*arguments, **inputs):
        return [element(result) for result in run(*arguments, **inputs)]

    assert values("add", a=a, b=b) == [p + q for p, q in pairs]
    for into in ("out", "a", "b"):
        assert values("mul", into, a=a, b=b) == [p * q for p, q in pairs]
    for into in ("out", "a"):
        assert values("square", into, a=a) == [p * p for p, _ in pairs]
        assert values("inverse", into, a=a) == [p**-1 if p else p for p, _ in pairs]
        assert values("msquare", into, a=a) == [p**2**POWER for p, _ in pairs]
        expected = [p**2**POWER if bit & 1 else p for (p, _), bit in zip(pairs, b, strict=True)]
        assert values("msquare_if", into, a=a, b=[bit & 1 for bit in b]) == expected


def check_others(run, field, a, b):
    generator = normal_basis(field).generator

    def normal(values):
        return [from_coordinates(field.modulus, generator, bits) for bits in values]

    def factors(values):
        if not has_type2_basis(field.m):
            return list(galois_field(field.modulus)(values))
        return [from_coordinates(field.modulus, generator, bits, normal=False) for bits in values]

    products = [p * q for p, q in zip(factors(a), factors(b), strict=True)]
    assert factors(run("multprep", "a", a=a)) == normal(a)
    assert normal(run("ppn", "a", a=a, b=b)) == products
    assert factors(run("ppp", "b", a=a, b=b)) == products
    assert normal(run("to_normal", "a", a=a)) == a
    assert run("from_normal", a=a) == normal(a)
    plain = [int(galois.Poly.Int(p) * galois.Poly.Int(q)) for p, q in zip(a, b, strict=True)]
    assert run("polymul", "a", a=a, b=b) == plain
    assert run("reduce", "a", a=plain) == [int(galois.Poly.Int(p) % galois.Poly.Int(field.modulus)) for p in plain]
    a_weights, b_weights = ([value.bit_count() for value in values] for values in (a, b))
    assert run("weight", a=a) == a_weights
    assert run("below", a=a_weights, b=b_weights) == [p <= q for p, q in zip(a_weights, b_weights, strict=True)]


def batches(m):
    element = st.sampled_from((0, 1, 2**m - 1, 2 ** (m - 1))) | st.binary(min_size=72, max_size=72).map(
        lambda raw: int.from_bytes(raw) % 2**m
    )
    return st.lists(st.tuples(element, element), min_size=3, max_size=3).map(
        lambda ps: list(map(list, zip(*ps, strict=True)))
    )


@cache
def interpreter(request):
    @cache
    def circuit(name):
        return final_pieces(find_operation(name)(request), request)[0].circuit

    return lambda name, into=None, **inputs: interpret(circuit(name), **inputs)["out"]


@pytest.mark.parametrize("m", [*(m for m in range(2, 132) if has_type2_basis(m) or m < 18), 32, 61, 233])
@settings(max_examples=3)
@given(data=st.data())
def test_circuits_in_normal_basis(m, data):
    field, (a, b) = parse_field(m), data.draw(batches(m))
    run = interpreter(Request(field=field, basis="normal", target=("avx2", "avx512")[m % 2], power=POWER))
    check_arithmetic(run, field, "normal", a, b)
    check_others(run, field, a, b)


@pytest.mark.parametrize("name", [2, 8, 13, 64, "x^10+x^9+x^8+x^7+x^6+x^5+x^4+x^3+x^2+x+1"])
@settings(max_examples=5)
@given(data=st.data())
def test_circuits_in_polynomial_basis(name, data):
    field = parse_field(name)
    check_arithmetic(
        interpreter(Request(field=field, power=POWER, gates=2 + field.m % 2)), field, None, *data.draw(batches(field.m))
    )


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("m", "basis"), [(5, "normal"), (12, "normal"), (131, "normal"), (131, "polynomial")])
def test_compiled_operations(target, m, basis, tmp_path):
    field = parse_field(m)
    request = Request(field=field, target=target, basis=basis, power=POWER)
    program = OperationsProgram(ARITHMETIC + OTHERS * (basis == "normal"), request, tmp_path)

    @settings(max_examples=6)
    @given(batches(m))
    def check(batch):
        check_arithmetic(program, field, basis, *batch)
        if basis == "normal":
            check_others(program, field, *batch)

    check()


@pytest.mark.parametrize(("target", "gates"), [("c", 3), ("avx512", 2)])
def test_compiled_with_the_other_kind_of_gate(target, gates, tmp_path):
    request = Request(field=parse_field(11), target=target, gates=gates, basis="normal", power=POWER)
    program = OperationsProgram(ARITHMETIC + OTHERS, request, tmp_path)
    a, b = list(range(0, 2048, 33)), list(range(2047, 0, -33))
    check_arithmetic(program, request.field, "normal", a, b)
    check_others(program, request.field, a, b)
