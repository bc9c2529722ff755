"""Hamming weight, and comparison of the counts that it gives. Counts have their low bit first."""

from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ONE, ZERO, Wire, Wires
from bitgen.targets import Goal

Pair = tuple[Wire, Wire]  # two bits a and b, kept as (a, a ^ b)


def weight(builder: Builder, bits: Wires, goal: Goal) -> list[Wire]:
    # A full adder is two gates of three inputs, and nothing beats that.
    return _adder_tree(builder, bits) if goal.gate_inputs == 3 else _paired_adders(builder, bits)


def _paired_adders(builder: Builder, bits: Wires) -> list[Wire]:
    """The MDFA counter: two full adders on paired bits take eight gates and give a paired carry."""
    xor = builder.xor
    single = bits[-1] if len(bits) % 2 else ZERO
    pairs: list[Pair] = [(a, xor(a, b)) for a, b in zip(bits[::2], bits[1::2], strict=False)]
    count = []
    for _ in range(len(bits).bit_length()):
        carries, carry = [], ZERO
        for (a, p), (b, q) in zip(pairs[::2], pairs[1::2], strict=False):
            partial, mixed = xor(p, single), builder.or_(p, xor(a, single))
            single = xor(partial, q)
            carries.append((xor(mixed, partial), xor(mixed, builder.and_not(xor(b, partial), q))))
        if len(pairs) % 2:
            a, p = pairs[-1]
            carry = builder.and_not(a, p) if single == ZERO else builder.select(p, single, a)
            single = xor(single, p)
        count.append(single)
        single, pairs = carry, carries
    return count


def _adder_tree(builder: Builder, bits: Wires) -> list[Wire]:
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
