from dataclasses import replace
from random import Random

import pytest

from bitgen.fields import parse_field
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import Gate, split
from bitgen.ir.interpret import run_sliced
from bitgen.passes.allocate import allocate
from bitgen.passes.cost import block_cost, routine_cost
from bitgen.passes.fuse import fuse
from bitgen.passes.layout import lay_out
from bitgen.passes.pipeline import compile_circuits, optimise
from bitgen.passes.simplify import flatten, simplify
from bitgen.products.rules import schoolbook
from bitgen.request import Request
from bitgen.targets import TARGETS
from tests.support.circuits import random_circuit, simulate

LANES = 128


def random_words(circuit, random):
    return [random.getrandbits(LANES) for _ in circuit.input_wires]


@pytest.mark.parametrize("rewrite", [simplify, fuse, flatten])
def test_passes_keep_the_function_and_add_no_gates(rewrite):
    for seed in range(100):
        random = Random(seed)
        circuit = random_circuit(random)
        words, rewritten = random_words(circuit, random), rewrite(circuit)
        assert run_sliced(rewritten, words, LANES) == run_sliced(circuit, words, LANES)
        assert rewritten.gate_count <= circuit.gate_count
        assert all(len(node.operands) <= 3 for node in rewritten.nodes if isinstance(node, Gate))


def test_regrouped_sums_merge_and_dead_gates_go():
    builder = Builder("sums", a=3)
    p, q, r = builder.inputs["a"]
    builder.and_(p, q)
    merged = simplify(
        builder.finish(out=[builder.parity([p, q, r]), builder.parity([r, q, p]), builder.parity([p, q, p])])
    )
    assert merged.gate_count == 2
    assert merged.results[0] == merged.results[1]
    assert merged.results[2] == q


def test_wires_that_are_rarely_true_stay_apart():
    builder = Builder("rare", a=200)
    a = builder.inputs["a"]
    circuit = simplify(builder.finish(out=[builder.not_(builder.any(a[:100])), builder.not_(builder.any(a[100:]))]))
    assert run_sliced(circuit, [0] * 100 + [1] * 100, 1) == [1, 0]


def test_a_schoolbook_product_fuses_to_one_gate_a_term():
    builder = Builder("schoolbook", a=9, b=9)
    assert fuse(builder.finish(out=schoolbook(builder, None, *builder.inputs.values()))).gate_count == 81


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
@pytest.mark.parametrize("sharing", ["apart", "by name", "out is a", "out is b"])
def test_routines_compute_their_circuits(target, sharing):
    for seed in range(60):
        random = Random(seed)
        machine = replace(
            target.machine,
            registers=random.choice((4, 6, target.machine.registers)),
            longest_block=random.choice((3, 20, 999)),
        )
        circuit = random_circuit(random, in_place=sharing == "by name")
        (optimised,) = optimise([circuit], target.gate_inputs)
        (routine,) = compile_circuits([optimised], machine, [optimised] if sharing.startswith("out is") else [])
        bases = {"a": 100, "b": 200, "extra": 300, "out": {"out is a": 100, "out is b": 200}.get(sharing, 400)}
        words = random_words(circuit, random)
        memory = {bases[n] + i: w for n, port in split(circuit.inputs, words).items() for i, w in enumerate(port)}
        simulate(routine, machine, memory, bases, 1000, 2**LANES - 1)
        results = [memory[bases[name] + i] for name, width in circuit.outputs for i in range(width)]
        assert results == run_sliced(circuit, words, LANES), seed


def test_scheduling_keeps_a_butterfly_in_registers():
    machine = TARGETS["avx512"].machine
    (circuit,) = optimise([Request(field=parse_field(131)).normal_basis.multprep], 3)
    (block,) = lay_out(circuit)
    as_written = block_cost(allocate(block, list(block.gates), machine)[0], machine)
    scheduled = routine_cost(compile_circuits([circuit], machine)[0], machine)
    assert scheduled.loads + scheduled.stores < 0.7 * (as_written.loads + as_written.stores)
    assert scheduled.stores <= 1.1 * 131
