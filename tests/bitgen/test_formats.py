import json
from random import Random

import pytest

from bitgen import InputError
from bitgen.fields import parse_field
from bitgen.formats.files import as_written, read_circuit, write_circuit
from bitgen.generate import source
from bitgen.ir.interpret import interpret, run_sliced
from bitgen.operations import find_operation
from bitgen.request import Request
from bitgen.targets import TARGETS
from tests.support.circuits import random_circuit
from tests.support.data import M41, WALK_VECTORS
from tests.support.kernels import OperationsProgram
from tests.support.tools import ROOT, assert_refused, checked, command, need

SAMPLES = ROOT.parent / "shared" / "data" / "circuits"
needs_samples = pytest.mark.skipif(not SAMPLES.exists(), reason="needs the public circuit files beside the checkout")

HALF_ADDER_SLP = """begin circuit half-adder
Inputs: x0:x0 y
Outputs: s0:s1
begin SLP
XOR s0 x0 y  # the sum
NAND t x0 y
NOT s1 t
end SLP
"""
HALF_ADDER_BRISTOL = "3 6\n2 1 1\n1 2\n\n1 1 1 2 EQ\n2 1 0 1 4 XOR\n4 2 0 2 1 2 5 3 MAND\n"


def read(text, folder, encoding="utf-8", newline="\n"):
    (folder / "circuit.txt").write_text(text, encoding=encoding, newline=newline)
    return read_circuit(folder / "circuit.txt")


def emit(name, target, m, **options):
    request = Request(field=parse_field(m), target=target, **options)
    return source({name: find_operation(name)(request)}, request)


@pytest.mark.parametrize("text", [HALF_ADDER_SLP, HALF_ADDER_BRISTOL])
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_reading(text, encoding, newline, tmp_path):
    circuit = read(text.replace(" ", " \t"), tmp_path, encoding, newline)
    assert interpret(circuit, a=[0, 1, 0, 1], b=[0, 0, 1, 1]) == {"out": [0, 1, 1, 2]}


@pytest.mark.parametrize("file_format", ["slp", "bristol"])
def test_round_trips_with_constants_copies_and_every_gate(file_format, tmp_path):
    for seed in range(40):
        random = Random(seed)
        circuit = random_circuit(random)
        again = read(write_circuit(as_written(circuit, file_format), file_format, ["a heading"]), tmp_path)
        words = [random.getrandbits(64) for _ in circuit.input_wires]
        assert run_sliced(again, words, 64) == run_sliced(circuit, words, 64)
        assert [port.width for port in again.outputs] == [port.width for port in circuit.outputs]


def test_the_whole_step_as_a_circuit_file(tmp_path):
    vector = next(v for v in WALK_VECTORS if (v["problem"], v["start"], v["steps"]) == (M41["name"], "P", 1))
    circuit = read(emit("step", "bristol", 41, basis="polynomial"), tmp_path)
    end = interpret(circuit, a=[int(M41["Px"], 16)], b=[int(M41["Py"], 16)])
    assert end == {"out0": [int(vector["x"], 16)], "out1": [int(vector["y"], 16)]}


def schoolbook_blif(field):
    """A multiplier written out from the definition, with no code of the generator."""
    m, sums = field.m, [[] for _ in range(field.m)]
    lines = [".model plain", ".inputs " + " ".join(f"{p}{i}" for p in "ab" for i in range(m))]
    lines.append(".outputs " + " ".join(f"out{i}" for i in range(m)))
    for i in range(m):
        for j in range(m):
            lines += [f".names a{i} b{j} p{i}_{j}", "11 1"]
            for k in range(m):
                sums[k] += [f"p{i}_{j}"] * (field.mul(1 << i, 1 << j) >> k & 1)
    for k, terms in enumerate(sums):
        total = terms[0]
        for n, term in enumerate(terms[1:]):
            lines += [f".names {total} {term} s{k}_{n}", "01 1", "10 1"]
            total = f"s{k}_{n}"
        lines += [f".names {total} out{k}", "1 1"]
    return "\n".join([*lines, ".end\n"])


@pytest.mark.parametrize("gates", [2, 3])
def test_abc_finds_our_blif_equal_to_a_plain_multiplier(gates, tmp_path):
    abc = need("berkeley-abc", "berkeley-abc")
    text = emit("mul", "blif", 7, gates=gates)
    (tmp_path / "ours.blif").write_text(text)
    (tmp_path / "wrong.blif").write_text(text.replace("\n11 1\n", "\n10 1\n", 1))
    (tmp_path / "plain.blif").write_text(schoolbook_blif(parse_field(7)))
    assert "Networks are equivalent" in checked(abc, "-c", "cec ours.blif plain.blif", cwd=tmp_path, text=True)
    assert "NOT EQUIVALENT" in checked(abc, "-c", "cec wrong.blif plain.blif", cwd=tmp_path, text=True)


def test_abc_counts_the_gates_that_stats_does(tmp_path):
    abc = need("berkeley-abc", "berkeley-abc")
    command("bitgen", "emit", "polymul", "--size", 33, "--target", "blif", "-o", tmp_path / "product.blif")
    gates = json.loads(command("bitgen", "stats", "polymul", "--size", 33, "--json").stdout)["gates"]
    report = checked(abc, "-c", "read_blif product.blif; print_stats", cwd=tmp_path, text=True).replace(" ", "")
    assert f"i/o=66/65lat=0nd={gates}edge" in report


@pytest.mark.parametrize("target", TARGETS)
def test_an_imported_circuit_runs_on_every_target(target, tmp_path):
    (tmp_path / "imported.txt").write_text(emit("mul", "bristol", 8))
    program = OperationsProgram([str(tmp_path / "imported.txt")], Request(target=target), tmp_path)
    assert program("imported", a=[0x57, 0x57], b=[0x83, 0x13]) == [0xC1, 0xFE]  # FIPS 197, section 4.2


def test_a_file_name_stays_text(tmp_path):
    name = "2 pack #error ' é; %s {{x}}.slp"
    (tmp_path / name).write_text(HALF_ADDER_SLP)
    program = OperationsProgram([str(tmp_path / name)], Request(target="c"), tmp_path)
    assert program(*program.names, a=[1], b=[1]) == [2]


@needs_samples
@pytest.mark.parametrize(
    ("file", "operation"),
    [
        ("bin-poly-mult-11.slp", "polymul --size 11"),
        ("Bin-poly-mult-15.slp", "polymul --size 15"),
        ("gf256-84310-mult.slp", "mul --field 8"),
    ],
)
def test_nist_samples_are_proved(file, operation):
    assert (
        "proved (bilinear"
        in command("bitgen", "verify", *operation.split(), "--circuit", SAMPLES / "nist" / file).stdout
    )


@needs_samples
def test_bristol_samples():
    random = Random(0)
    a, b = ([0, 1, 2**64 - 1, *(random.getrandbits(64) for _ in range(20))] for _ in range(2))

    def run(name, **inputs):
        return interpret(read_circuit(SAMPLES / "bristol" / name), **inputs)["out"]

    assert run("adder64.txt", a=a, b=b) == [(x + y) % 2**64 for x, y in zip(a, b, strict=True)]
    assert run("neg64.txt", a=a) == [-x % 2**64 for x in a]
    assert run("zero_equal.txt", a=a) == [x == 0 for x in a]


@pytest.mark.parametrize(
    ("text", "old", "new", "cause"),
    [
        (HALF_ADDER_SLP, "XOR s0", "MUX s0", "line 5: unknown gate"),
        (HALF_ADDER_SLP, "NOT s1 t", "NOT s1 u", "line 7: 'u' is read before"),
        (HALF_ADDER_SLP, "NOT s1 t", "NOT s1 t t", "line 7: NOT takes"),
        (HALF_ADDER_SLP, "end SLP\n", "", "line 7: the file ends"),
        (HALF_ADDER_SLP, "end SLP\n", "end SLP\nNOT s1 s0\n", "line 9: text after"),
        (HALF_ADDER_SLP, "s0:s1", "s0:s2", "line 3: the output 's2'"),
        (HALF_ADDER_SLP, "x0:x0", "x0:y3", "line 2: .* is not a range"),
        (HALF_ADDER_SLP, "x0:x0", "x0:x999999999", "line 2: more than"),
        (HALF_ADDER_SLP, "x0:x0", "x0 y", "line 2: an input is listed twice"),
        (HALF_ADDER_SLP, "Outputs: s0:s1\n", "", "line 3: 'Inputs:' and 'Outputs:'"),
        (HALF_ADDER_BRISTOL, "3 6", "4 6", "line 8: the file ends after 3 of its 4"),
        (HALF_ADDER_BRISTOL, "3 6", "2 6", "line 7: more gates"),
        (HALF_ADDER_BRISTOL, "3 6", "999999999999 6", "line 1: .*limit"),
        (HALF_ADDER_BRISTOL, "3 6", "3 7", "output wire 6 is never written"),
        (HALF_ADDER_BRISTOL, "2 1 1\n", "3 1 1\n", "line 2: expected the number of values"),
        (HALF_ADDER_BRISTOL, "0 1 4 XOR", "0 5 4 XOR", "line 6: wire 5 is read before"),
        (HALF_ADDER_BRISTOL, "0 1 4 XOR", "0 1 2 XOR", "line 6: wire 2 is written twice"),
        (HALF_ADDER_BRISTOL, "0 1 4 XOR", "0 1 9 XOR", "line 6: wire 9 is past"),
        (HALF_ADDER_BRISTOL, "0 1 4 XOR", "0 -1 4 XOR", "line 6: expected a number"),
        (HALF_ADDER_BRISTOL, "0 1 4 XOR", "0 4 XOR", "line 6: XOR has the wrong number"),
        (HALF_ADDER_BRISTOL, HALF_ADDER_BRISTOL, "", "line 1: .*no circuit"),
    ],
    ids=lambda value: value[:12],
)
def test_malformed_files(text, old, new, cause, tmp_path):
    with pytest.raises(InputError, match=rf"circuit\.txt.*{cause}"):
        read(text.replace(old, new), tmp_path)


def test_damaged_files_never_crash_the_readers(tmp_path):
    random, refused = Random(0), 0
    for _ in range(1500):
        words = random.choice((HALF_ADDER_SLP, HALF_ADDER_BRISTOL)).replace("\n", " \n ").split(" ")
        words[random.randrange(len(words))] = random.choice(("", "0", "7", "²", "\n", "a:b", random.choice(words)))
        try:
            read(" ".join(words), tmp_path)
        except InputError as error:
            assert "line " in str(error)
            refused += 1
    assert refused > 750


def test_padded_names_and_the_licence_of_an_import(tmp_path):
    circuit = read(HALF_ADDER_SLP.replace("s0", "s00").replace("s1", "s01"), tmp_path)
    assert interpret(circuit, a=[1], b=[1]) == {"out": [2]}
    text = command("bitgen", "emit", tmp_path / "circuit.txt", "--target", "c").stdout
    assert "keeps its own licence" in text
    assert "SPDX" not in text


def test_one_operation_a_file():
    assert_refused(command("bitgen", "emit", "mul", "add", "--field", 8, "--target", "slp"), 2, "one operation")
