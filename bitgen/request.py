"""What the user asked the generator for, checked and with its defaults filled in."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from bitgen.circuits.polybasis import PolynomialBasis
from bitgen.circuits.polymul import ProductPlan
from bitgen.circuits.type2 import Type2Basis
from bitgen.errors import InputError, Unavailable
from bitgen.fields import MAX_DEGREE
from bitgen.reference import polynomial
from bitgen.reference.field import BinaryField
from bitgen.reference.normal import has_type2_basis
from bitgen.targets import Target

DEFAULT_BATCH = 512
BASES = ("polynomial", "normal")
_FEWEST_GATES = {2: ProductPlan(5, MAX_DEGREE), 3: ProductPlan(11, MAX_DEGREE)}


@dataclass(frozen=True)
class Request:
    field: BinaryField | None = None
    size: int | None = None
    target: Target | None = None
    gates: int | None = None
    basis: str | None = None
    batch: int = DEFAULT_BATCH
    power: int = 1

    def __post_init__(self) -> None:
        if (self.field is None) == (self.size is None):
            raise InputError("give either --field or --size")
        if self.size is not None and not 1 <= self.size <= MAX_DEGREE:
            raise InputError(f"--size must be from 1 to {MAX_DEGREE}, not {self.size}")
        if self.target and self.target.name in ("avx2", "neon") and self.gates == 3:
            raise InputError(f"{self.target.name} has no general three-input instruction; leave out --gates 3")

    @property
    def gate_inputs(self) -> int:
        return self.gates or (self.target.gate_inputs if self.target else 2)

    @property
    def plan(self) -> ProductPlan:
        """The fastest for the target, and without one the smallest."""
        return self.target.plan if self.target else _FEWEST_GATES[self.gate_inputs]

    @property
    def bits(self) -> int:
        return self.size or self.require_field().m

    def require_field(self) -> BinaryField:
        if self.field is None:
            raise InputError("this operation needs --field, not --size")
        return self.field

    def require_type2_field(self) -> BinaryField:
        field = self.require_field()
        if not has_type2_basis(field.m):
            raise Unavailable(f"GF(2^{field.m}) has no type-II optimal normal basis; others are not supported yet")
        return field

    @cached_property
    def normal_basis(self) -> Type2Basis:
        return Type2Basis(self.require_type2_field().m, self.plan)

    @cached_property
    def chosen_basis(self) -> Type2Basis | PolynomialBasis:
        return self.normal_basis if self.basis == "normal" else PolynomialBasis(self.require_field(), self.plan)

    def flags(self) -> str:
        """The command-line options that make this request again."""
        settings = {
            "field": self.field and polynomial.show(self.field.modulus),
            "size": self.size,
            "target": self.target and self.target.name,
            "gates": self.gates,
            "basis": self.basis,
            "batch": self.batch != DEFAULT_BATCH and self.batch,
            "power": self.power != 1 and self.power,
        }
        return " ".join(f"--{name} {value}" for name, value in settings.items() if value)
