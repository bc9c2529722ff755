"""XOR circuits for linear maps. A row is the mask of the inputs that one output sums."""

from collections.abc import Sequence
from functools import lru_cache
from heapq import heapify, heappop, heappush

from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ZERO, Circuit, Wire
from bitgen.ir.interpret import transpose
from bitgen.passes.simplify import simplify
from bitgen.reference.linear import LinearMap

_MOST_ONES_FOR_PAAR = 20_000  # its time grows with the square of this


@lru_cache(maxsize=32)
def linear_circuit(name: str, linear_map: LinearMap, height: int) -> Circuit:
    """The map from `a` to the `height` bits of `out`, by whichever method takes fewest gates."""
    rows = transpose(linear_map.columns, height)
    candidates = []
    for method in (paar, xor_largest):
        if method is not paar or sum(map(int.bit_count, rows)) <= _MOST_ONES_FOR_PAAR:
            builder = Builder(name, a=len(linear_map.columns))
            candidates.append(simplify(builder.finish(out=method(builder, rows, builder.inputs["a"]))))
    return min(candidates, key=lambda circuit: circuit.gate_count)


def paar(builder: Builder, rows: Sequence[int], bits: Sequence[Wire]) -> list[Wire]:
    """Paar's method: add the two terms that most rows share, and repeat."""
    wires, columns = list(bits), transpose(rows, len(bits))
    shareable = {i: None for i, column in enumerate(columns) if column.bit_count() > 1}
    # Shares only ever shrink, so an entry is an upper bound, and is checked when it comes to the top.
    heap = [(-columns[i].bit_count(), i) for i in shareable]
    heapify(heap)
    while heap:
        claimed, i = heappop(heap)
        column = columns[i]
        shared, j = min(((-(column & columns[j]).bit_count(), j) for j in shareable if j != i), default=(0, i))
        if shared > -2:
            shareable.pop(i, None)
            continue
        heappush(heap, (shared, i))
        if shared == claimed:
            both = column & columns[j]
            columns[i] ^= both
            columns[j] ^= both
            shareable[len(columns)] = None
            heappush(heap, (shared, len(columns)))
            columns.append(both)
            wires.append(builder.xor(wires[i], wires[j]))
    terms: list[list[Wire]] = [[] for _ in rows]
    for wire, column in zip(wires, columns, strict=True):
        while column:
            terms[column.bit_length() - 1].append(wire)
            column ^= 1 << column.bit_length() - 1
    return [builder.parity(row_terms) for row_terms in terms]


def xor_largest(builder: Builder, rows: Sequence[int], bits: Sequence[Wire]) -> list[Wire]:
    """Bernstein's method: make the largest row from the second largest, if that clears its top bit."""
    wanted = {row for row in rows if row.bit_count() > 1}
    heap = [-row for row in wanted]
    heapify(heap)
    recipes = []
    while heap:
        row = -heappop(heap)
        top = 1 << row.bit_length() - 1
        left = -heap[0] if heap and -heap[0] & top else top
        recipes.append((row, left))
        if (right := row ^ left).bit_count() > 1 and right not in wanted:
            wanted.add(right)
            heappush(heap, -right)
    wires = {0: ZERO} | {1 << i: bit for i, bit in enumerate(bits)}
    for row, left in reversed(recipes):
        wires[row] = builder.xor(wires[left], wires[row ^ left])
    return [wires[row] for row in rows]
