import json
from dataclasses import replace
from random import Random

import pytest

from bitgen.fields import parse_field
from bitgen.generate import final_pieces
from bitgen.ir import truth
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import Gate
from bitgen.operations import find_operation
from bitgen.passes.simplify import flatten
from bitgen.proof.check import check
from bitgen.proof.specification import Specification
from bitgen.request import Request
from tests.support.tools import assert_refused, command


def piece(name, m, **options):
    request = Request(field=parse_field(m), **options)
    return final_pieces(find_operation(name)(request), request)[0]


@pytest.mark.parametrize(
    ("name", "m", "options", "method"),
    [
        ("mul", 13, {}, "bilinear"),
        ("mul", 12, {"basis": "normal", "gates": 3}, "bilinear"),
        ("ppn", 23, {"target": "avx512"}, "bilinear"),
        ("msquare_if", 19, {"power": 3}, "bilinear"),
        ("square", 131, {}, "linear"),
        ("to_normal", 41, {"gates": 3}, "linear"),
        ("inverse", 8, {}, "exhaustive"),
        ("weight", 11, {}, "exhaustive"),
        ("below", 41, {}, "exhaustive"),
        ("inverse", 23, {"basis": "normal"}, "random"),
        ("weight", 131, {}, "random"),
        ("weight", 131, {"gates": 3}, "random"),
    ],
)
def test_a_right_circuit_passes_and_one_changed_gate_fails(name, m, options, method):
    circuit, specification, _ = piece(name, m, **options)
    verdict = check(circuit, specification)
    assert (verdict.method, verdict.mismatch) == (method, None)

    random, flat = Random(m), flatten(circuit)
    places = range(len(flat.nodes))
    for place in (*random.sample(places, 8), *places[-4:]):
        table, operands = flat.nodes[place]
        # XOR and OR differ only where both operands are 1, which in a counter may be nowhere.
        other = {truth.XOR: truth.AND, truth.AND: truth.XOR}.get(table) if len(operands) == 2 else None
        changed = Gate(other or table ^ truth.projections(len(operands))[0], operands)
        wrong = replace(flat, nodes=(*flat.nodes[:place], changed, *flat.nodes[place + 1 :]))
        mismatch = check(wrong, specification).mismatch
        assert mismatch and mismatch.found != mismatch.expected, place


def test_agreement_on_single_bits_is_no_proof_for_a_nonlinear_circuit():
    builder = Builder("sly", a=40)
    a = builder.inputs["a"]
    sly = builder.finish(out=[builder.xor(a[0], builder.not_(builder.any(builder.not_(bit) for bit in a))), *a[1:]])
    verdict = check(sly, Specification.of_function(lambda a: a, frozenset({1})))
    assert (verdict.method, verdict.mismatch.inputs) == ("random", (2**40 - 1,))


def test_every_changed_gate_of_a_test_for_zero_fails():
    builder = Builder("zero", a=40)
    level = list(builder.inputs["a"])
    while len(level) > 1:
        level = [*level[2:], builder.or_(*level[:2])]
    circuit = builder.finish(out=level)
    specification = Specification.of_function(bool)
    assert check(circuit, specification).mismatch is None
    for place, (table, operands) in enumerate(circuit.nodes):
        for changed in (Gate(truth.XOR, operands), Gate(table, operands[:1] * 2), Gate(table, operands[1:] * 2)):
            wrong = replace(circuit, nodes=(*circuit.nodes[:place], changed, *circuit.nodes[place + 1 :]))
            assert check(wrong, specification).mismatch


def test_the_command(tmp_path):
    def bitgen(line):
        return command("bitgen", *line.split(), cwd=tmp_path)

    assert json.loads(bitgen("verify mul --field 13 --json").stdout) == {
        "operation": "mul",
        "ok": True,
        "proved": True,
        "checks": [{"method": "bilinear", "cases": 14 * 14}],
    }
    assert "step_end: passed, not proved" in bitgen("verify step --field 13").stdout
    text = bitgen("emit mul --field 13 --target slp").stdout
    (tmp_path / "right.slp").write_text(text)
    (tmp_path / "wrong.slp").write_text(text.replace("\nAND ", "\nOR ", 1))
    assert "proved" in bitgen("verify mul --field 13 --circuit right.slp").stdout
    assert_refused(bitgen("verify mul --field 13 --circuit wrong.slp"), 1, "the circuit is wrong: for 0x")
    assert_refused(bitgen("verify mul --field 12 --circuit right.slp"), 2, "26 inputs and 13 outputs")
