"""Hamming weight, and comparison of the counts that it gives. Counts have their low bit first."""

from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ONE, ZERO, Wire, Wires


def weight(builder: Builder, bits: Wires) -> list[Wire]:
    """An adder tree that holds at most two bits of each significance, so that few wires are live."""
    columns: list[list[Wire]] = [[] for _ in range(len(bits).bit_length() + 1)]

    def push(significance: int, bit: Wire) -> None:
        column = columns[significance]
        column.append(bit)
        if len(column) == 3:
            total, carry = _full_adder(builder, *column)
            column[:] = [total]
            push(significance + 1, carry)

    for bit in bits:
        push(0, bit)
    for significance, column in enumerate(columns):
        if len(column) == 2:
            push(significance, ZERO)
    return [column[0] for column in columns[:-1]]


def _full_adder(builder: Builder, a: Wire, b: Wire, c: Wire) -> tuple[Wire, Wire]:
    differ = builder.xor(a, b)
    return builder.xor(differ, c), builder.or_(builder.and_(a, b), builder.and_(differ, c))


def at_most(builder: Builder, count: Wires, limit: Wires) -> Wire:
    verdict = ONE
    for count_bit, limit_bit in zip(count, limit, strict=True):
        # The highest position where the two differ decides.
        verdict = builder.select(builder.xor(count_bit, limit_bit), limit_bit, verdict)
    return verdict
