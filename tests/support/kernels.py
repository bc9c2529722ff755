"""Runs emitted C as a program of its own, so that NEON can go through qemu like the rest."""

from pathlib import Path

import numpy as np

from bitgen.emit.c import identifier
from bitgen.generate import source
from bitgen.ir.interpret import transpose
from bitgen.ir.routine import parameters
from bitgen.operations import find_operation
from ecdlp.engines.jobs import Engine, record_type
from ecdlp.engines.native import kernel_source
from ecdlp.walks import starts
from ecdlp.walks.koblitz import best_basis
from tests.support.tools import build_program, checked

_IO = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#define BINARY_IO() (_setmode(0, _O_BINARY), _setmode(1, _O_BINARY))
#else
#define BINARY_IO() ((void)0)
#endif
static void take(void *to, size_t bytes) { if (fread(to, 1, bytes, stdin) != bytes) exit(9); }
"""

WALK_MAIN = (
    _IO
    + """
int main(void) {
    job j = {0};
    totals t;
    uint64_t given, count;
    point *p;
    record *r;
    char *memory;
    BINARY_IO();
    take(&j, 5 * sizeof(uint64_t));
    take(&given, sizeof given);
    count = given ? j.count : 65;
    take(p = malloc(count * sizeof *p), count * sizeof *p);
    *(given ? &j.starts : &j.multiples) = p;
    r = malloc(j.lanes * sizeof *r);
    memory = calloc(kernel_walk_size(&j) + 64, 1);
    memory += -(uintptr_t)memory % 64;
    kernel_walk_start((walker *)memory, &j);
    do fwrite(r, sizeof *r, kernel_walk_run((walker *)memory, 1000, r, j.lanes, &t), stdout);
    while (t.walking || t.started < j.count);
    return 0;
}
"""
)


class OperationsProgram:
    """Call it as `program("mul", a=[...], b=[...])`, with one value a lane."""

    def __init__(self, names, request, folder):
        designs = {name: find_operation(name)(request) for name in names}
        self._circuits = {identifier(Path(name).stem): design.pieces[0].circuit for name, design in designs.items()}
        self.names = list(self._circuits)
        self._lanes = request.processor.lanes
        main = "static k_word out[1200], a[1200], b[1200];\nint main(int argc, char **argv) {\n"
        main += "k_word *to = argv[2][0] == 'a' ? a : argv[2][0] == 'b' ? b : out;\n"
        main += "(void)argc; BINARY_IO(); if (k_selftest()) return 8;\n"
        for name, circuit in self._circuits.items():
            ports = parameters(circuit.inputs, circuit.outputs)
            reads = "".join(f"take({port}, {width} * sizeof *a); " for port, width in circuit.inputs)
            call = f"k_{name}({', '.join('to' if port.written else port.name for port in ports)});"
            write = f"fwrite(to, sizeof *a, {ports[0].width}, stdout);"
            main += f'if (!strcmp(argv[1], "{name}")) {{ {reads}{call} {write} }}\n'
        self._command = build_program(request.target, source(designs, request, "k") + _IO + main + "}\n", folder)

    def __call__(self, name, into="out", **inputs):
        size, count = self._lanes // 8, len(inputs["a"])
        # Values go in the highest lanes, which a kernel that is too narrow would miss.
        unused = self._lanes - count
        words = [word for port, width in self._circuits[name].inputs for word in transpose(inputs[port], width)]
        output = checked(
            *self._command, name, into, input=b"".join((w << unused).to_bytes(size, "little") for w in words)
        )
        results = [int.from_bytes(output[i : i + size], "little") >> unused for i in range(0, len(output), size)]
        return transpose(results, count)


class WalkProgram(Engine):
    def __init__(self, walk, target, folder):
        super().__init__(walk, best_basis(walk.m))
        self._command = build_program(target, kernel_source(walk, target) + WALK_MAIN, folder)

    def walker(self, job):
        raise NotImplementedError

    def records(self, job):
        given = isinstance(job.starts, list)
        points = job.starts if given else starts.seed_table(job.problem)
        head = [job.lanes, job.cutoff, job.step_limit, len(job.starts), 0 if given else job.starts.start, given]
        output = checked(*self._command, input=np.array(head, np.uint64).tobytes() + self.encode(points).tobytes())
        return np.sort(np.frombuffer(output, record_type(self.walk.m)), order="index")
