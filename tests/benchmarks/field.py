"""bitgen.Field beside galois and NTL, on a million elements of GF(2^131) and one thread."""

import subprocess
import tempfile
import time
from collections import defaultdict
from math import inf
from pathlib import Path

import numpy as np

import bitgen
from bitgen import limbs
from bitgen.commands import print_table
from bitgen.fields import parse_field
from tests.support.oracle import galois_field

COUNT, ROUNDS = 1_000_000, 7
GALOIS_COUNTS = {"mul": 5000, "square": 5000, "inverse": 20}  # a million would take hours
OPERATIONS = ("mul", "square", "inverse")


def nanoseconds(count, operation, *arguments):
    start = time.perf_counter()
    operation(*arguments)
    return (time.perf_counter() - start) * 1e9 / count


def build_ntl(folder):
    program = Path(folder, "ntl")
    command = ["c++", "-O2", "-march=native", Path(__file__).with_name("ntl_field.cpp"), "-lntl", "-pthread"]
    try:
        subprocess.run([*command, "-o", program], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        print("NTL is left out: it needs a C++ compiler and Debian's libntl-dev.")
        return None
    return program


def main():
    field, oracle = bitgen.Field(131), galois_field(parse_field(131).modulus)
    a, b = operands()
    sliced = field.slice(a), field.slice(b)
    x, y = (oracle(limbs.to_ints(rows[: GALOIS_COUNTS["mul"]])) for rows in (a, b))
    theirs = {
        "mul": lambda: x * y,
        "square": lambda: x * x,
        "inverse": lambda: np.reciprocal(x[: GALOIS_COUNTS["inverse"]]),
    }
    best = defaultdict(lambda: inf)

    def record(key, value):
        best[key] = min(best[key], value)

    with tempfile.TemporaryDirectory() as folder:
        ntl = build_ntl(folder)
        for _ in range(ROUNDS):
            for name in OPERATIONS:
                ours, arity = getattr(field, name), 1 + (name == "mul")
                assert limbs.to_ints(ours(*(a, b)[:arity])[: GALOIS_COUNTS[name]]) == theirs[name]().tolist()
                record((name, "limbs"), nanoseconds(COUNT, ours, *(a, b)[:arity]))
                record((name, "sliced"), nanoseconds(COUNT, ours, *sliced[:arity]))
                record((name, "galois"), nanoseconds(GALOIS_COUNTS[name], theirs[name]))
            for name, value in zip(
                OPERATIONS, subprocess.check_output([ntl, str(COUNT)]).split() if ntl else (), strict=False
            ):
                record((name, "NTL"), float(value))
    rows = [("ns an element", "limb arrays", "sliced", "NTL", "galois", "NTL / ours", "galois / ours")]
    for name in OPERATIONS:
        times = [best[name, column] for column in ("limbs", "sliced", "NTL", "galois")]
        cells = [*times, times[2] / times[0], times[3] / times[0]]
        rows.append((name, *("-" if cell == inf else f"{cell:,.1f}" for cell in cells)))
    print_table(rows)


def operands():
    both = np.random.default_rng(0).integers(1, 2**64, (2, COUNT, 3), dtype=np.uint64)
    both[:, :, 2] %= np.uint64(8)
    return both


if __name__ == "__main__":
    main()
