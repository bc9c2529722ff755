"""Products of polynomials over GF(2), by refined Karatsuba above schoolbook leaves."""

from dataclasses import dataclass
from functools import lru_cache

from bitgen.ir.builder import Builder
from bitgen.ir.circuit import Circuit, Wire, Wires


@dataclass(frozen=True)
class ProductPlan:
    """How a product is cut up. Sizes count the coefficients of one operand."""

    largest_schoolbook: int
    largest_straight_line: int  # a larger product calls its three parts, which keeps code in the cache


@lru_cache(maxsize=256)
def polymul(size: int, plan: ProductPlan) -> Circuit:
    builder = Builder(f"polymul{size}", a=size, b=size)
    return builder.finish(out=_product(builder, builder.inputs["a"], builder.inputs["b"], plan))


def _product(builder: Builder, f: Wires, g: Wires, plan: ProductPlan) -> Wires:
    if len(f) <= plan.largest_schoolbook:
        return schoolbook(builder, f, g)

    def part(f_part: Wires, g_part: Wires) -> Wires:
        if len(f) > plan.largest_straight_line:
            return builder.call(polymul(len(f_part), plan), f_part, g_part)
        return _product(builder, f_part, g_part, plan)

    # With x = t^half, FG = (1 + x)(F₀G₀ + xF₁G₁) + x(F₀ + F₁)(G₀ + G₁).
    half = (len(f) + 1) // 2
    low = part(f[:half], g[:half])
    high = part(f[half:], g[half:])
    middle = part(builder.add(f[:half], f[half:]), builder.add(g[:half], g[half:]))
    outer = builder.add(low, high, half)
    return builder.add(builder.add(outer, outer, half), middle, half)[: 2 * len(f) - 1]


def schoolbook(builder: Builder, f: Wires, g: Wires) -> list[Wire]:
    """Column by column, so that one accumulator is live and each term fuses into one three-input gate."""
    return [
        builder.parity(builder.and_(f[i], g[k - i]) for i in range(len(f)) if 0 <= k - i < len(g))
        for k in range(len(f) + len(g) - 1)
    ]
