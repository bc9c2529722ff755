"""The operations that can be emitted, counted and verified, by name.

Other packages add theirs through the entry-point group `bitgen.operations`. That is how the rho step gets
here without bitgen importing ecdlp.
"""

from __future__ import annotations

import operator
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from bitgen.circuits import counting
from bitgen.circuits.basis import Basis
from bitgen.errors import InputError, quote
from bitgen.formats.files import read_circuit
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import Circuit
from bitgen.ir.program import Kind, Program
from bitgen.ir.tracer import trace
from bitgen.lower import lower
from bitgen.products.planner import polymul
from bitgen.proof.specification import Specification
from bitgen.reference import polynomial
from bitgen.reference.normal import normal_basis
from bitgen.request import Request

_ENTRY_POINTS = "bitgen.operations"
FUNCTION_FRAME = "c/function.c.j2"
_LINEAR, _BILINEAR = frozenset({0b1}), frozenset({0b11})


class Piece(NamedTuple):
    circuit: Circuit
    specification: Specification
    runs: float = 1  # in one operation

    @classmethod
    def of_program(cls, program: Program, basis: Basis | None, runs: float = 1) -> Piece:
        return cls(lower(program, basis), Specification.of_program(program, basis.encoding if basis else None), runs)


@dataclass(frozen=True)
class Design:
    """An operation's circuits, and the frame that calls them."""

    summary: str
    pieces: tuple[Piece, ...]
    template: str = FUNCTION_FRAME
    context: dict[str, object] = field(default_factory=dict)
    cycles_per_lane: bool = False
    imported: bool = False
    whole: Callable[[], Piece] | None = None  # for a circuit file, where several pieces cannot go


Operation = Callable[[Request], Design]


def _single(summary: str, circuit: Circuit, specification: Specification) -> Design:
    return Design(summary, (Piece(circuit, specification),))


def _formula(summary: str, formula: Callable[..., Any], request: Request, *kinds: Kind) -> Design:
    program = trace("formula", formula, dict(zip("ab", kinds, strict=False)), {"out": Kind.ELEMENT})
    piece = Piece.of_program(program, request.chosen_basis)
    return Design(f"{summary}, in {request.basis or 'polynomial'} basis.", (piece,))


def _normal_piece(summary: str, request: Request, name: str, inputs: tuple[Kind, ...], output: Kind) -> Design:
    formula: Callable[..., Any] = operator.mul if len(inputs) == 2 else lambda a: a
    program = trace(name, formula, dict(zip("ab", inputs, strict=False)), {"out": output})
    basis = request.normal_basis
    return _single(summary, getattr(basis, name), Specification.of_program(program, basis.encoding))


def _polymul(request: Request) -> Design:
    specification = Specification.of_function(polynomial.multiply, _BILINEAR)
    return _single("out = a * b, as polynomials.", polymul(request.bits, request.goal), specification)


def _reduce(request: Request) -> Design:
    basis = request.polynomial_basis
    specification = Specification.of_function(lambda a: polynomial.remainder(a, basis.field.modulus), _LINEAR)
    return _single("out = the polynomial a, reduced by the modulus.", basis.reduction, specification)


def _weight(request: Request) -> Design:
    builder = Builder("weight", a=request.bits)
    circuit = builder.finish(out=counting.weight(builder, builder.inputs["a"], request.goal))
    return _single("out = the number of ones in a, low bit first.", circuit, Specification.of_function(int.bit_count))


def _below(request: Request) -> Design:
    builder = Builder("below", a=request.bits.bit_length(), b=request.bits.bit_length())
    circuit = builder.finish(out=[counting.at_most(builder, *builder.inputs.values())])
    return _single("out = whether the weight a is at most b.", circuit, Specification.of_function(operator.le))


def _change_basis(request: Request, name: str) -> Design:
    basis = normal_basis(request.require_field())
    summary = f"out = a, {name.replace('_', ' ')} basis, in which bit i is for {basis.generator:#x}^(2^i)."
    specification = Specification.of_function(getattr(basis, name), _LINEAR)
    return _single(summary, getattr(request.polynomial_basis, name), specification)


_E, _F = Kind.ELEMENT, Kind.FACTOR
_BUILT_IN: dict[str, Operation] = {
    "add": lambda r: _formula("out = a + b", operator.add, r, _E, _E),
    "mul": lambda r: _formula("out = a * b", operator.mul, r, _E, _E),
    "square": lambda r: _formula("out = a^2", lambda a: a.square(), r, _E),
    "inverse": lambda r: _formula("out = 1 / a, or 0 for 0", lambda a: a.inverse(), r, _E),
    "msquare": lambda r: _formula(f"out = a^(2^{r.power})", lambda a: a.frobenius(r.power), r, _E),
    "msquare_if": lambda r: _formula(
        f"out = a^(2^{r.power}) in the lanes where b is 1, and a in the others",
        lambda a, b: b.select(a.frobenius(r.power), a),
        *(r, _E, Kind.BIT),
    ),
    "reduce": _reduce,
    "to_normal": lambda r: _change_basis(r, "to_normal"),
    "from_normal": lambda r: _change_basis(r, "from_normal"),
    "multprep": lambda r: _normal_piece("out = a, from normal basis to factor form.", r, "multprep", (_E,), _F),
    "ppn": lambda r: _normal_piece("out = a * b, from factor form to normal basis.", r, "ppn", (_F, _F), _E),
    "ppp": lambda r: _normal_piece("out = a * b, in factor form.", r, "ppp", (_F, _F), _F),
    "polymul": _polymul,
    "weight": _weight,
    "below": _below,
}


def operation_names() -> list[str]:
    return [*_BUILT_IN, *sorted(metadata.entry_points(group=_ENTRY_POINTS).names)]


def find_operation(name: str) -> Operation:
    """By its name, or by the path of a circuit file."""
    if name in _BUILT_IN:
        return _BUILT_IN[name]
    for entry in metadata.entry_points(group=_ENTRY_POINTS, name=name):
        operation: Operation = entry.load()
        return operation
    if os.path.lexists(name):
        circuit = read_circuit(Path(name))
        pieces = (Piece(circuit, Specification.of_circuit(circuit)),)
        return lambda request: Design("An imported circuit.", pieces, imported=True)
    hint = "; step needs the project installed, as by `pip install -e .`" if name == "step" else ""
    raise InputError(f"unknown operation {quote(name)}: no such file, and none of {', '.join(operation_names())}{hint}")
