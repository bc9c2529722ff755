"""Ways to build a product from smaller ones. Below, + is XOR, and x is t to the length of one part."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial, reduce
from itertools import combinations

from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ZERO, Wire, Wires

Multiply = Callable[[Wires, Wires], Wires]
Rule = Callable[[Builder, Multiply, Wires, Wires], Wires]

_LARGEST_SCHOOLBOOK = 24
_SMALLEST_TOOM = 27


def rules_for(size: int, thorough: bool, most_levels: int) -> Iterator[Rule]:
    """The rules worth trying on two operands of this many coefficients."""
    if size <= _LARGEST_SCHOOLBOOK:
        yield schoolbook
    if size < 4:
        return
    # A border serves to reach a size that splits well.
    for rows in sorted({size % 2, size % 3, size % 4, thorough and size <= 48} - {0}):
        if thorough or rows == size % 4:
            yield partial(border, rows=int(rows))
    for levels in range(1, min(size.bit_length() - 1, most_levels + 1)):
        block = -(-size >> levels)
        for longer in range(1 + (thorough and levels <= 2) + (thorough and levels == 1)):
            if block + longer << levels - 1 < size:
                yield partial(karatsuba, levels=levels, block=block + longer)
    if size >= 6:
        yield three_parts
    if size >= _SMALLEST_TOOM:
        yield toom3
        if thorough and size % 3 == 0:
            yield partial(toom3, longer=1)


def _terms(builder: Builder, f: Wires, g: Wires, column: int, inner: int) -> Iterator[Wire]:
    """The column's terms fᵢgⱼ, less those with both i and j below `inner`."""
    rows = range(max(0, column - len(g) + 1), min(len(f), column + 1))
    return (builder.and_(f[i], g[column - i]) for i in rows if max(i, column - i) >= inner)


def schoolbook(builder: Builder, multiply: Multiply, f: Wires, g: Wires) -> Wires:
    """Column by column, so that one accumulator is live and each term fuses into one three-input gate."""
    return [builder.parity(_terms(builder, f, g, column, 0)) for column in range(2 * len(f) - 1)]


def border(builder: Builder, multiply: Multiply, f: Wires, g: Wires, rows: int) -> Wires:
    """Schoolbook steps for the top coefficients."""
    inner = len(f) - rows
    columns = [*multiply(f[:inner], g[:inner]), *[ZERO] * (2 * rows)]
    return [reduce(builder.xor, _terms(builder, f, g, k, inner), start) for k, start in enumerate(columns)]


def karatsuba(builder: Builder, multiply: Multiply, f: Wires, g: Wires, levels: int, block: int) -> Wires:
    """Refined Karatsuba, several levels at once.

    Let S(n) = Σ t^(in) FᵢGᵢ over blocks of n coefficients. Then S(2n) is (1 + tⁿ)S(n), plus for each double
    block the product of the sums of its halves. The top blocks may be short, so splits can be unbalanced.
    """

    def middle(start: int, half: int) -> Wires:
        return multiply(*(builder.add(p[start : start + half], p[start + half : start + 2 * half]) for p in (f, g)))

    # All products come before any sum of them, so that no sum has to be kept across a call.
    outer = {i: multiply(f[i : i + block], g[i : i + block]) for i in range(0, len(f), block)}
    halves = [block << level for level in range(levels)]
    middles = [{i + half: middle(i, half) for i in range(0, len(f), 2 * half)} for half in halves]
    total = _add_shifted(builder, [], outer)
    for half, products in zip(halves, middles, strict=True):
        total = _add_shifted(builder, builder.add(total, total, half), products)
    return total


def _add_shifted(builder: Builder, total: Wires, terms: Mapping[int, Wires]) -> Wires:
    for shift, term in terms.items():
        total = builder.add(total, term, shift)
    return total


def _thirds(operand: Wires, part: int) -> list[Wires]:
    return [operand[:part], operand[part : 2 * part], operand[2 * part :]]


def three_parts(builder: Builder, multiply: Multiply, f: Wires, g: Wires) -> Wires:
    """Six products: FG = (1 + x + x²)·Σ xⁱFᵢGᵢ + Σ x^(i+j)(Fᵢ + Fⱼ)(Gᵢ + Gⱼ)."""
    part = -(-len(f) // 3)
    fs, gs = _thirds(f, part), _thirds(g, part)
    squares = {i * part: multiply(fs[i], gs[i]) for i in range(3)}
    pairs = combinations(range(3), 2)
    crosses = {(i + j) * part: multiply(builder.add(fs[i], fs[j]), builder.add(gs[i], gs[j])) for i, j in pairs}
    diagonal = _add_shifted(builder, [], squares)
    d0, d1, d2, d3 = (diagonal[i * part : (i + 1) * part] for i in range(4))
    low, high = builder.add(d0, d1), builder.add(d2, d3)
    pieces = d0, low, builder.add(low, d2), builder.add(high, d1), high, d3
    total = _add_shifted(builder, [], {i * part: piece for i, piece in enumerate(pieces)})
    return _add_shifted(builder, total, crosses)


def toom3(builder: Builder, multiply: Multiply, f: Wires, g: Wires, longer: int = 0) -> Wires:
    """Five products, from the values at x = 0, 1, t, t + 1 and infinity."""
    part, add = -(-len(f) // 3) + longer, builder.add

    def values(operand: Wires) -> list[Wires]:
        p0, p1, p2 = _thirds(operand, part)
        at_one, shifted = add(add(p0, p1), p2), [ZERO, *add(p1, p2, 1)]
        return [p0, at_one, add(p0, shifted), add(at_one, shifted), p2]

    at_zero, at_one, at_t, at_t1, at_infinity = map(multiply, values(f), values(g))
    u = add(at_zero, add(at_zero, at_one), part)
    difference = add(at_t, at_t1)[: 2 * part + 1]  # the two have the same top terms
    v = add(add(at_t, difference, 1), difference, part)
    dividend = add(add(add(u, v), at_infinity, 1), at_infinity, 4)
    # The division by t² + t is exact, so it is a running sum.
    quotient = [dividend[1]]
    while len(quotient) < 3 * part - 1:
        quotient.append(builder.xor(quotient[-1], dividend[len(quotient) + 1]))
    total = add(add(u, add(quotient, at_infinity), part), quotient, 2 * part)
    return add(total, at_infinity, 4 * part)
