"""XOR circuits for linear maps."""

from heapq import heapify, heappop, heappush

from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ZERO, Wire, Wires
from bitgen.reference.linear import LinearMap


def apply_map(builder: Builder, linear_map: LinearMap, bits: Wires, height: int) -> list[Wire]:
    """The `height` bits of the image, by the cheaper of plain sums and xor-largest."""
    rows = linear_map.rows(height)
    recipes = _xor_largest(rows)
    if len(recipes) >= sum(row.bit_count() - 1 for row in rows if row):
        return [builder.parity(bit for i, bit in enumerate(bits) if row >> i & 1) for row in rows]
    wires = {0: ZERO} | {1 << i: bit for i, bit in enumerate(bits)}
    for row, left, right in reversed(recipes):
        wires[row] = builder.xor(wires[left], wires[right])
    return [wires[row] for row in rows]


def _xor_largest(rows: list[int]) -> list[tuple[int, int, int]]:
    """Bernstein's method: make the largest row from the second largest, if that clears its top bit.

    Returns (row, left, right) with row = left ^ right, largest first.
    """
    wanted = {row for row in rows if row.bit_count() > 1}
    heap = [-row for row in wanted]
    heapify(heap)
    recipes = []
    while heap:
        row = -heappop(heap)
        top = 1 << row.bit_length() - 1
        left = -heap[0] if heap and -heap[0] & top else top
        right = row ^ left
        recipes.append((row, left, right))
        if right.bit_count() > 1 and right not in wanted:
            wanted.add(right)
            heappush(heap, -right)
    return recipes
