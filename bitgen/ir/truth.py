"""Truth tables of up to three operands. Bit Σ vᵢ·2^i of a table is its value at operands v₀, v₁, …."""

from collections.abc import Sequence
from functools import cache

COPY, NOT = 0b10, 0b01
AND, XOR, OR, AND_NOT = 0b1000, 0b0110, 0b1110, 0b0010


def full(arity: int) -> int:
    """The table that is always true."""
    return (1 << (1 << arity)) - 1


@cache
def projections(arity: int) -> tuple[int, ...]:
    """The table of each operand alone."""
    return tuple(sum(1 << row for row in range(1 << arity) if row >> i & 1) for i in range(arity))


@cache
def monomials(table: int, arity: int) -> tuple[tuple[int, ...], ...]:
    """The algebraic normal form: the table is the XOR of the ANDs of these sets of operands."""
    for i, projection in enumerate(projections(arity)):
        table ^= (table & ~projection) << (1 << i)
    return tuple(tuple(i for i in range(arity) if row >> i & 1) for row in range(1 << arity) if table >> row & 1)


def evaluate(table: int, operands: Sequence[int], ones: int) -> int:
    """Apply a table to each bit position of the operands. `ones` has a 1 in every position."""
    result = 0
    for monomial in monomials(table, len(operands)):
        term = ones
        for i in monomial:
            term &= operands[i]
        result ^= term
    return result


@cache
def rewire(table: int, places: tuple[int, ...], arity: int) -> int:
    """The same function as a table of `arity` operands, in which operand i has moved to `places[i]`."""
    return evaluate(table, [projections(arity)[place] for place in places], full(arity))


@cache
def drop_unused(table: int, arity: int) -> tuple[int, tuple[int, ...]]:
    """The table over only the operands that it depends on, and which those are."""
    used = tuple(sorted({i for monomial in monomials(table, arity) for i in monomial}))
    values = dict(zip(used, projections(len(used)), strict=True))
    return evaluate(table, [values.get(i, 0) for i in range(arity)], full(len(used))), used
