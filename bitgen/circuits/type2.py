"""Arithmetic in a type-II optimal normal basis, by Shokrollahi's conversion.

With ζ of order 2m + 1 and γᵢ = ζ^i + ζ^−i, the normal basis is γ₁…γₘ in some order. Factors are kept on
the powers c…c^m of c = γ₁, where a product is a polynomial product. For j a power of two, c^j = γⱼ and
γⱼγᵢ = γⱼ₊ᵢ + γⱼ₋ᵢ, so a change between the two forms is a butterfly of about (m/2)·log m XORs.
"""

from functools import cached_property

from bitgen.circuits.basis import NormalForm
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ZERO, Circuit, Wire, Wires
from bitgen.products.planner import polymul
from bitgen.reference.encoding import normal_encoding
from bitgen.reference.field import BinaryField
from bitgen.reference.normal import type2_indices
from bitgen.targets import Goal


class Type2Basis(NormalForm):
    """Bit i of an element is the coefficient of c^(2^i); bit i of a factor is that of c^(i+1)."""

    def __init__(self, field: BinaryField, goal: Goal) -> None:
        super().__init__(normal_encoding(field), goal)
        self._gamma_of_bit = type2_indices(field.m)

    @cached_property
    def multprep(self) -> Circuit:
        builder = Builder("multprep", a=self.m)
        gammas = [wire for _, wire in sorted(zip(self._gamma_of_bit, builder.inputs["a"], strict=True))]
        return builder.finish(out=_gammas_to_powers(builder, gammas))

    @cached_property
    def unprep(self) -> Circuit:
        builder = Builder("unprep", a=self.m)
        return builder.finish(out=self._element(_powers_to_gammas(builder, builder.inputs["a"])))

    @cached_property
    def ppn(self) -> Circuit:
        builder, powers = self._start_product("ppn")
        return builder.finish(out=self._element(self._reduce(builder, powers)))

    @cached_property
    def ppp(self) -> Circuit:
        builder, powers = self._start_product("ppp")
        overflow = self._reduce(builder, [ZERO] * self.m + powers[self.m :])
        return builder.finish(out=builder.add(powers[: self.m], _gammas_to_powers(builder, overflow)))

    def _start_product(self, name: str) -> tuple[Builder, list[Wire]]:
        """A builder for two factors, and their product's coefficients of c…c^(2m)."""
        builder = Builder(name, a=self.m, b=self.m)
        return builder, [ZERO, *builder.call(polymul(self.m, self.goal), *builder.inputs.values())]

    def _reduce(self, builder: Builder, powers: Wires) -> list[Wire]:
        """From c…c^(2m) to γ₁…γₘ, folding by γ₂ₘ₊₁₋ᵢ = γᵢ."""
        gammas = _powers_to_gammas(builder, powers)
        return builder.add(gammas[: self.m], gammas[self.m :][::-1])

    def _element(self, gammas: Wires) -> list[Wire]:
        return [gammas[index - 1] for index in self._gamma_of_bit]


def _powers_to_gammas(builder: Builder, powers: Wires) -> list[Wire]:
    if len(powers) <= 2:
        return list(powers)
    half = _split_point(powers)
    high = _powers_to_gammas(builder, powers[half:])
    return _reflect(builder, _powers_to_gammas(builder, powers[:half]), high) + high


def _gammas_to_powers(builder: Builder, gammas: Wires) -> list[Wire]:
    if len(gammas) <= 2:
        return list(gammas)
    half = _split_point(gammas)
    low = _reflect(builder, gammas[:half], gammas[half:])
    return _gammas_to_powers(builder, low) + _gammas_to_powers(builder, gammas[half:])


def _split_point(coefficients: Wires) -> int:
    """The largest power of two below the length."""
    return 1 << (len(coefficients) - 1).bit_length() - 1


def _reflect(builder: Builder, low: Wires, high: Wires) -> list[Wire]:
    """Add the coefficient of γⱼ₊ᵢ to that of γⱼ₋ᵢ, where j is the length of `low`. γ₀ is 0."""
    mirrored = high[: len(low) - 1][::-1]
    return builder.add(low, mirrored, len(low) - 1 - len(mirrored))
