"""A builder for products that never makes the same wire twice, by whatever route."""

from random import Random

from bitgen.ir import truth
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import FIRST_INPUT, ZERO, Circuit, Gate, Wire, Wires

# Two forms of degree 2 that differ do so on a quarter of all inputs, so they agree on this many with
# chance below 2^-100. The same test would be unsafe on wires of higher degree.
SAMPLES = 256


def sample_inputs(count: int) -> list[int]:
    random = Random(count)
    return [random.getrandbits(SAMPLES) for _ in range(count)]


class BilinearBuilder(Builder):
    """Takes only ANDs of two linear forms, and XORs."""

    def __init__(self, name: str, size: int) -> None:
        super().__init__(name, a=size, b=size)
        self._samples = [0] * FIRST_INPUT + sample_inputs(2 * size)
        self._wires = {sample: wire for wire, sample in enumerate(self._samples)} | {0: ZERO}

    def _symmetric(self, table: int, a: Wire, b: Wire) -> Wire:
        samples = self._samples
        sample = samples[a] ^ samples[b] if table == truth.XOR else samples[a] & samples[b]
        wire = self._wires.setdefault(sample, self._next)
        if wire == self._next:
            samples.append(sample)
            self._nodes.append(Gate(table, (a, b) if a < b else (b, a)))
            self._next += 1
        return wire

    def copy_in(self, product: Circuit, f: Wires, g: Wires) -> list[Wire]:
        wires = [*range(FIRST_INPUT), *f, *g]
        for gate in product.nodes:
            assert isinstance(gate, Gate)
            a, b = gate.operands
            wires.append(self._symmetric(gate.table, wires[a], wires[b]))
        return [wires[wire] for wire in product.results]
