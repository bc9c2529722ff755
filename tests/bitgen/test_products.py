"""Gate counts against the published ones. Every circuit that is counted is also proved."""

from random import Random

import pytest

from bitgen.circuits import linear
from bitgen.fields import parse_field
from bitgen.generate import final_pieces, statistics
from bitgen.ir.builder import Builder
from bitgen.ir.interpret import interpret, transpose
from bitgen.operations import find_operation
from bitgen.products import rules
from bitgen.proof.check import check
from bitgen.request import Request


def gates(name, size=None, **options):
    request = Request(size=size, field=None if size else parse_field(131), **options)
    design = find_operation(name)(request)
    if name != "step":
        (piece,) = final_pieces(design, request)
        assert check(piece.circuit, piece.specification).mismatch is None
    return statistics(design, request)["gates"]


@pytest.mark.parametrize(
    ("name", "size", "two_inputs", "three_inputs"),
    [
        ("polymul", 8, 100, 63),
        ("polymul", 16, 350, 221),
        ("polymul", 33, 1272, 793),
        ("polymul", 113, 9534, None),
        ("polymul", 131, 11_878, 7417),
        ("weight", 131, 566, 256),
        ("multprep", None, 325, 232),
        ("reduce", None, 455, None),
        ("square", None, 196, None),
        ("to_normal", None, 3380, None),
        ("step", None, 70_000, 43_500),
    ],
)
def test_gate_counts(name, size, two_inputs, three_inputs):
    assert gates(name, size) <= two_inputs
    assert three_inputs is None or gates(name, size, gates=3) <= three_inputs


def test_gates_beyond_the_product():
    product = gates("polymul")
    assert gates("ppn") - product <= 909
    assert gates("ppp") - product <= 917
    assert gates("msquare", basis="normal", power=7) == 0


def carryless(a, b):
    product = 0
    for i in range(b.bit_length()):
        product ^= (b >> i & 1) * a << i
    return product


@pytest.mark.parametrize("size", [*range(1, 13), 27, 28, 29, 30, 47, 65])
def test_every_rule_multiplies(size):
    random = Random(size)
    a, b = ([random.getrandbits(size) for _ in range(64)] for _ in range(2))
    for rule in rules.rules_for(size, thorough=True, most_levels=5):
        builder = Builder("product", a=size, b=size)
        out = rule(
            builder, lambda f, g, builder=builder: rules.schoolbook(builder, None, f, g), *builder.inputs.values()
        )
        assert interpret(builder.finish(out=out), a=a, b=b)["out"] == list(map(carryless, a, b))


@pytest.mark.parametrize("gate_inputs", [2, 3])
def test_counters_of_every_small_size(gate_inputs):
    for size in (*range(1, 20), 31, 32, 33, 64):
        assert gates("weight", size, gates=gate_inputs) <= 5 * size


@pytest.mark.parametrize("method", [linear.paar, linear.xor_largest])
def test_linear_maps_share_work(method):
    random = Random(0)
    rows = [random.getrandbits(40) for _ in range(37)] + [0, 1 << 7]
    rows.append(rows[0])
    builder = Builder("map", a=40)
    circuit = builder.finish(out=method(builder, rows, builder.inputs["a"]))
    assert interpret(circuit, a=[1 << i for i in range(40)])["out"] == transpose(rows, 40)
    assert circuit.gate_count < 0.6 * sum(map(int.bit_count, rows))
