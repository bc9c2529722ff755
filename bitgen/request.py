"""What the user asked the generator for, checked and with its defaults filled in."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from bitgen.circuits.basis import Basis, NormalForm
from bitgen.circuits.polybasis import GeneralNormalBasis, PolynomialBasis
from bitgen.circuits.type2 import Type2Basis
from bitgen.errors import InputError
from bitgen.fields import MAX_DEGREE
from bitgen.reference import polynomial
from bitgen.reference.field import BinaryField
from bitgen.reference.normal import has_type2_basis
from bitgen.targets import TARGETS, Goal, Target

DEFAULT_BATCH = 512
BASES = ("polynomial", "normal")
_TWO_INPUTS_ONLY = ("avx2", "neon", "slp", "bristol")


@dataclass(frozen=True)
class Request:
    """Each field is a flag of the same name."""

    field: BinaryField | None = None
    size: int | None = None
    target: str | None = None
    gates: int | None = None
    basis: str | None = None
    word: int | None = None
    batch: int = DEFAULT_BATCH
    power: int = 1

    def __post_init__(self) -> None:
        if self.field and self.size is not None:
            raise InputError("give either --field or --size, not both")
        if self.size is not None and not 1 <= self.size <= MAX_DEGREE:
            raise InputError(f"--size must be from 1 to {MAX_DEGREE}, not {self.size}")
        if self.gates not in (None, 2, 3):
            raise InputError("--gates must be 2 or 3")
        if self.target in _TWO_INPUTS_ONLY and self.gates == 3:
            raise InputError(f"{self.target} has no general three-input gate; leave out --gates 3")
        if self.word is not None and (self.word not in (32, 64) or self.target != "c"):
            raise InputError("--word must be 32 or 64, and is for --target c")

    @property
    def processor(self) -> Target | None:
        """The target, unless it is a circuit format or there is none."""
        target = TARGETS.get(self.target or "")
        return replace(target, lanes=self.word) if target and self.word else target

    @property
    def goal(self) -> Goal:
        processor = self.processor
        return Goal(self.gates or processor.gate_inputs, processor.machine) if processor else Goal(self.gates or 2)

    @property
    def bits(self) -> int:
        if self.size is None and self.field is None:
            raise InputError("this operation needs --size or --field")
        return self.size or self.require_field().m

    def require_field(self) -> BinaryField:
        if self.field is None:
            raise InputError("this operation needs --field")
        return self.field

    @cached_property
    def polynomial_basis(self) -> PolynomialBasis:
        return PolynomialBasis(self.require_field(), self.goal)

    @cached_property
    def normal_basis(self) -> NormalForm:
        field = self.require_field()
        return Type2Basis(field, self.goal) if has_type2_basis(field.m) else GeneralNormalBasis(self.polynomial_basis)

    @property
    def chosen_basis(self) -> Basis:
        return self.normal_basis if self.basis == "normal" else self.polynomial_basis

    def flags(self) -> str:
        """The command-line options that make this request again."""
        defaults = Request()
        given = {name: getattr(self, name) for name in self.__dataclass_fields__}
        given["field"] = self.field and polynomial.show(self.field.modulus)
        return " ".join(f"--{name} {value}" for name, value in given.items() if value != getattr(defaults, name))
