"""What the bits of an element mean in each basis."""

from dataclasses import dataclass

from bitgen.reference.field import BinaryField
from bitgen.reference.linear import LinearMap
from bitgen.reference.normal import has_type2_basis, normal_basis


@dataclass(frozen=True)
class Encoding:
    """Maps into the field's polynomial basis: from an element's bits, and from those of a multiplier's operand."""

    field: BinaryField
    element: LinearMap
    factor: LinearMap


def polynomial_encoding(field: BinaryField) -> Encoding:
    identity = LinearMap(1 << i for i in range(field.m))
    return Encoding(field, identity, identity)


def normal_encoding(field: BinaryField) -> Encoding:
    """Factors are on β, β², …, β^m in a type-II basis, and otherwise in polynomial basis."""
    basis = normal_basis(field)
    if not has_type2_basis(field.m):
        return Encoding(field, basis.from_normal, polynomial_encoding(field).factor)
    powers = [basis.generator]
    while len(powers) < field.m:
        powers.append(field.mul(powers[-1], basis.generator))
    return Encoding(field, basis.from_normal, LinearMap(powers))
