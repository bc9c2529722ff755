from itertools import product

import pytest

from bitgen.ir import truth
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ONE, ZERO
from bitgen.ir.interpret import interpret


def test_every_gate_survives_folding_of_constant_and_repeated_operands():
    for table, choice in product(range(256), product(range(4), repeat=3)):
        builder = Builder("gate", a=2)
        wires = [ZERO, ONE, *builder.inputs["a"]]
        circuit = builder.finish(out=[builder.gate(table, *(wires[i] for i in choice))])
        rows = [sum((0, 1, a & 1, a >> 1)[i] << place for place, i in enumerate(choice)) for a in range(4)]
        assert interpret(circuit, a=range(4))["out"] == [table >> row & 1 for row in rows]


def test_identical_and_trivial_gates_cost_nothing():
    builder = Builder("shared", a=2)
    p, q = builder.inputs["a"]
    assert builder.xor(p, q) == builder.xor(q, p) == builder.gate(truth.XOR, q, p)
    assert (builder.xor(p, p), builder.and_(p, ONE), builder.or_(p, ONE)) == (ZERO, p, ONE)
    assert builder.finish(out=[p]).gate_count == 1


def test_a_call_checks_its_width():
    inner = Builder("inner", a=2)
    with pytest.raises(ValueError, match="takes 2 bits"):
        Builder("outer", a=3).call(inner.finish(out=inner.inputs["a"]), [ONE])
