"""Cycles for each operation of GF(2^131) in both bases, beside Table 1 of the Cell paper (Bos et al., 2010)."""

import tempfile
from dataclasses import replace
from pathlib import Path

import ecdlp
from bitgen.commands import print_table
from bitgen.fields import parse_field
from bitgen.generate import source
from bitgen.ir.routine import parameters
from bitgen.operations import find_operation
from bitgen.request import Request
from bitgen.runtime.cpu import runnable_targets
from ecdlp.benchmark import benchmark
from ecdlp.options import check_options
from tests.support.tools import build_program, checked

BASES = ("polynomial", "normal")
POWER = 4
# Cycles for one input on one SPE, bitsliced, in each basis.
CELL = {
    "square": (3.164, 2.563),
    "msquare": (POWER * 3.164, 2.563),
    "msquare_if": (POWER * 3.164 + 4.047, 3.539),
    "mul": (117.914, 130.102),
    "add": (3.844, 3.844),
    "inverse": (1354.102, 1063.531),
    "to_normal": (29.281, None),
    "weight": (6.594, 6.594),
    "step": (889.406, 745.531),
}
OPERATIONS = [name for name in CELL if name != "step"]

# The clock is timed by a chain of dependent XORs, which take one cycle each.
MAIN = """
#include <stdio.h>
#include <time.h>
static k_word out[131], a[131], b[131];
static double now(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_sec + 1e-9 * t.tv_nsec; }
#define LINK __asm__ volatile("" : "+r"(x), "+r"(y)); x ^= y;
#define EIGHT(s) s s s s s s s s
#define TIME(slot, repeats, work) { \\
    double spent = -now(); for (int i = 0; i < repeats; i++) { work; } spent = (spent + now()) / repeats; \\
    if (!round || spent < best[slot]) best[slot] = spent; }
int main(void) {
    double best[16];
    unsigned long x = 1, y = 2;
    for (int round = 0; round < 200; round++) { TIME(0, 20000, EIGHT(EIGHT(LINK))) %s }
    printf("%%g\\n", 64 / best[0]);
    for (int i = 1; i <= %d; i++) printf("%%g\\n", best[i] / k_lanes);
    return 0;
}
"""


def measure(target, basis):
    """The clock in Hz, and each operation's seconds for one lane."""
    request = Request(field=parse_field(131), target=target, basis=basis, power=POWER)
    designs = {name: find_operation(name)(request) for name in OPERATIONS}
    timings = []
    for slot, (name, design) in enumerate(designs.items(), 1):
        circuit = design.pieces[0].circuit
        arguments = ", ".join(port.name for port in parameters(circuit.inputs, circuit.outputs))
        timings.append(f"TIME({slot}, {1 + 10**6 // (circuit.gate_count + 500)}, k_{name}({arguments}))")
    main = MAIN.replace("k_lanes", "K_LANES") % (" ".join(timings), len(designs))
    with tempfile.TemporaryDirectory() as folder:
        text = "#define _POSIX_C_SOURCE 200809L\n" + source(designs, request, "k") + main
        clock, *seconds = map(float, checked(*build_program(target, text, Path(folder))).split())
    options = replace(check_options(backend=target, threads=1, seconds=6), basis=basis)
    step = 1 / benchmark(ecdlp.load("ECC2K-130"), options).rate
    return clock, dict(zip(CELL, [*seconds, step], strict=True))


def main():
    target = runnable_targets()[0]
    clocks, seconds = zip(*(measure(target, basis) for basis in BASES), strict=True)
    print(f"Cycles for one lane, measured with {target} at {max(clocks) / 1e9:.2f} GHz. The Cell's are quoted.")
    rows = [("", *BASES, *(f"Cell, {basis}" for basis in BASES))]
    for name, cell in CELL.items():
        ours = (
            f"{times[name] * max(clocks):.1f}" if quoted else "-" for times, quoted in zip(seconds, cell, strict=True)
        )
        rows.append((name, *ours, *(f"{quoted:.1f}" if quoted else "-" for quoted in cell)))
    print_table(rows)


if __name__ == "__main__":
    main()
