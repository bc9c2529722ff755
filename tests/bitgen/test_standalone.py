"""Emitted C as a user takes it: one header, any compiler, and no leak through time."""

import subprocess
from random import Random

import pytest

from bitgen.fields import parse_field
from tests.support.oracle import galois_field
from tests.support.tools import checked, command, need, need_processor

STRICT = ("-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror")
TARGETS = {"c32": ("c", "--word", 32), "c64": ("c",), "avx2": ("avx2",), "avx512": ("avx512",)}

# Under Valgrind the inputs count as undefined, so a branch or an address that depends on them is reported.
MAIN = """
#include <stdio.h>
#include "f.h"
#ifdef SECRET
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(at, bytes)
#define VALGRIND_MAKE_MEM_DEFINED(at, bytes)
#endif
enum { M = %d, COUNT = F_LANES - 1 };
int main(void) {
    static uint64_t x[COUNT * ((M + 63) / 64)], y[COUNT * ((M + 63) / 64)];
    static uint64_t memory[2 * M * sizeof(f_word) / 8 + 16];
    f_word *a = (f_word *)(((uintptr_t)memory | 63) + 17), *b = a + M; /* as malloc might align them */
    if (f_selftest() || !fread(x, sizeof x, 1, stdin) || !fread(y, sizeof y, 1, stdin)) return 2;
    VALGRIND_MAKE_MEM_UNDEFINED(x, sizeof x);
    VALGRIND_MAKE_MEM_UNDEFINED(y, sizeof y);
    f_pack(a, x, M, COUNT), f_pack(b, y, M, COUNT);
    f_inverse(b, b), f_mul(b, a, b), f_square(a, a), f_add(a, a, b);
    f_unpack(x, a, M, COUNT);
#ifdef LEAK
    if (x[0] & 1) fflush(stdout);
#endif
    VALGRIND_MAKE_MEM_DEFINED(x, sizeof x);
    return !fwrite(x, sizeof x, 1, stdout);
}
"""


def prepare(m, target, folder):
    """Writes f.h and main.c, and returns the program's input and its right output."""
    need_processor(TARGETS[target][0])
    operations = ("add", "mul", "square", "inverse")
    command(
        "bitgen", "emit", *operations, "--field", m, "--target", *TARGETS[target], "--prefix", "f", "-o", folder / "f.h"
    )
    (folder / "main.c").write_text(MAIN % m)
    oracle, random = galois_field(parse_field(m).modulus), Random(m)
    count = {"c32": 32, "c64": 64, "avx2": 256, "avx512": 512}[target] - 1
    x, y = (oracle([random.randrange(1, 2**m) for _ in range(count)]) for _ in range(2))

    def packed(values):
        return b"".join(value.to_bytes((m + 63) // 64 * 8, "little") for value in values.tolist())

    return packed(x) + packed(y), packed(x**2 + x / y)


@pytest.mark.parametrize("m", [13, 128])
@pytest.mark.parametrize("target", TARGETS)
def test_gcc_and_clang_build_it_cleanly_and_it_runs_in_constant_time(m, target, tmp_path):
    given, expected = prepare(m, target, tmp_path)
    # Valgrind cannot run AVX-512.
    runner = [] if target == "avx512" else [need("valgrind", "valgrind"), "-q", "--error-exitcode=9"]
    for compiler in ("gcc", "clang"):
        checked(
            need(compiler, compiler), *STRICT, "-O2", *["-DSECRET"] * bool(runner), "main.c", "-o", "main", cwd=tmp_path
        )
        assert checked(*runner, tmp_path / "main", input=given) == expected


def test_valgrind_would_see_a_leak(tmp_path):
    given, _ = prepare(13, "c64", tmp_path)
    valgrind = need("valgrind", "valgrind")
    checked(need("gcc", "gcc"), "-O2", "-DSECRET", "-DLEAK", "main.c", "-o", "main", cwd=tmp_path)
    assert (
        subprocess.run([valgrind, "--error-exitcode=9", tmp_path / "main"], input=given, capture_output=True).returncode
        == 9
    )


def test_the_known_answer_test_can_fail_and_no_library_is_needed(tmp_path):
    given, _ = prepare(13, "c64", tmp_path)
    header = (tmp_path / "f.h").read_text()
    assert "SPDX-License-Identifier: MIT" in header
    assert "bytes of stack" in header
    checked(
        need("gcc", "gcc"), "-DF_API=", "-ffreestanding", "-fno-stack-protector", "-c", "-x", "c", "f.h", cwd=tmp_path
    )
    assert checked(need("nm", "binutils"), "--undefined-only", "f.o", cwd=tmp_path) == b""
    (tmp_path / "f.h").write_text(header.replace(" ^ ", " & ", 1))
    checked("gcc", "main.c", "-o", "main", cwd=tmp_path)
    assert subprocess.run([tmp_path / "main"], input=given).returncode == 2


def test_two_headers_with_one_prefix_are_refused_and_cpp_takes_one(tmp_path):
    for name in ("mul", "square"):
        command("bitgen", "emit", name, "--field", 13, "--target", "c", "-o", tmp_path / f"{name}.h")
    clang = [need("clang", "clang"), "-fsyntax-only", "-Wall", "-Werror", "-x", "c++", "-"]
    checked(*clang, input=b'#include "mul.h"\n#include "mul.h"\n', cwd=tmp_path)
    clash = subprocess.run(clang, input=b'#include "mul.h"\n#include "square.h"\n', cwd=tmp_path, capture_output=True)
    assert b"give this one a --prefix" in clash.stderr
