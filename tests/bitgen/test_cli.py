import json

import pytest

from bitgen.committed import generated_files
from bitgen.runtime.compiler import find_compiler
from tests.support.tools import ROOT, assert_refused, checked, command


def bitgen(*arguments, **options):
    return command("bitgen", *arguments, **options)


def test_generated_is_current():
    expected = dict(generated_files())
    folder = ROOT / "generated"
    assert {file.relative_to(folder) for file in folder.rglob("*") if file.is_file()} == set(expected)
    stale = [str(path) for path, text in expected.items() if (folder / path).read_text() != text]
    assert not stale, "run `python -m bitgen emit`"


def test_a_file_names_the_command_that_makes_it_again_in_any_process(tmp_path):
    first = bitgen(
        "emit", "step", "msquare", "--power", 0, "--field", 23, "--target", "AVX512", env={"PYTHONHASHSEED": "1"}
    ).stdout
    arguments = first.splitlines()[2].split("python -m bitgen")[1].split()
    assert bitgen(*arguments, "-o", tmp_path / "again.c", env={"PYTHONHASHSEED": "2"}).returncode == 0
    assert (tmp_path / "again.c").read_text() == first
    assert "vpternlog" in first


def test_a_header_serves_two_files_of_one_program(tmp_path):
    bitgen("emit", "mul", "square", "--field", 8, "--target", "c", "--prefix", "aes", "-o", tmp_path / "aes.h")
    (tmp_path / "other.c").write_text('#include "aes.h"\n')
    # FIPS 197, section 4.2: {57} times {83} is {c1}.
    (tmp_path / "main.c").write_text("""#include "aes.h"
        int main(void) {
            aes_word a[8], b[8];
            int i, product = 0;
            for (i = 0; i < 8; i++) a[i] = 0x57 >> i & 1, b[i] = 0x83 >> i & 1;
            aes_mul(a, a, b);
            for (i = 0; i < 8; i++) product |= (int)a[i] << i;
            return product != 0xc1;
        }""")
    checked(*find_compiler().command, "-Wall", "-Wextra", "-Werror", "main.c", "other.c", "-o", "main", cwd=tmp_path)
    checked(tmp_path / "main")


def test_stats():
    # A schoolbook product takes n² ANDs and (n − 1)² XORs, or n² three-input gates.
    assert json.loads(bitgen("stats", "polymul", "--size", 4, "--json").stdout)["gates"] == 25
    counts = json.loads(bitgen("stats", "polymul", "--size", 4, "--target", "avx512", "--json").stdout)
    assert (counts["gates"], counts["loads"], counts["stores"]) == (16, 8, 7)
    assert counts["cycles"] > 0
    assert "modelled" in bitgen("stats", "weight", "--size", 9, "--target", "neon").stdout


def test_the_step_counts_its_share_of_the_inversion():
    gates = [
        json.loads(bitgen("stats", "step", "--field", 23, "--batch", n, "--json").stdout)["gates"] for n in (1, 2, 4)
    ]
    assert gates[0] - gates[1] == pytest.approx(2 * (gates[1] - gates[2]), abs=2)
    assert gates[0] > gates[1]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("emit mul --field x^4+x^2+1 --target c", 2, "reducible"),
        ("emit mul --field 8 --target vax", 2, "unknown target"),
        ("emit divide --field 8 --target c", 2, "unknown operation"),
        ("emit mul --size 8 --target c", 2, "--field"),
        ("emit mul --field 8", 2, "--target"),
        ("emit --field 8", 2, "name an operation"),
        ("emit mul --field 8 --target c --prefix a;b", 2, "prefix"),
        ("emit mul --field 8 --target c -o no/such/folder.c", 2, "cannot write"),
        ("emit mul --field 8 --target avx2 --gates 3", 2, "three-input"),
        ("stats polymul --size 0", 2, "--size"),
        ("stats polymul --size 4 --gates 4", 2, "--gates"),
        ("stats mul --field 8 --target spu", 5, "not supported yet"),
        ("emit mul --field 8 --target avx2 --word 32", 2, "--word"),
        ("stats mul --field 572", 2, "571"),
    ],
)
def test_bad_input(arguments, status, cause, tmp_path):
    assert_refused(bitgen(*arguments.split(), cwd=tmp_path), status, cause)
