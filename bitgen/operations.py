"""The operations that can be emitted and counted, by name.

Other packages add theirs through the entry-point group `bitgen.operations`. That is how the rho step gets
here without bitgen importing ecdlp.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import metadata

from bitgen.circuits import counting
from bitgen.circuits.linear import apply_map
from bitgen.circuits.polymul import polymul
from bitgen.errors import InputError, quote
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import Circuit
from bitgen.ir.program import Element, Kind, trace
from bitgen.lower import lower
from bitgen.reference.normal import normal_basis
from bitgen.request import Request

_ENTRY_POINTS = "bitgen.operations"


@dataclass(frozen=True)
class Design:
    """An operation's circuits, each with how often it runs in one operation, and the frame that calls them."""

    summary: str
    circuits: dict[Circuit, float]
    template: str = "c/function.c.j2"
    context: dict[str, object] = field(default_factory=dict)
    outputs_may_be_inputs: bool = True
    cycles_per_lane: bool = False


Operation = Callable[[Request], Design]


def _single(summary: str, circuit: Circuit) -> Design:
    return Design(summary, {circuit: 1})


def _formula(summary: str, formula: Callable[..., Element], request: Request, **inputs: Kind) -> Design:
    circuit = lower(trace("formula", formula, inputs, {"out": Kind.ELEMENT}), request.chosen_basis)
    return _single(f"{summary}, in {request.basis or 'polynomial'} basis.", circuit)


def _weight(request: Request) -> Design:
    builder = Builder("weight", a=request.bits)
    count = counting.weight(builder, builder.inputs["a"])
    return _single("out = the number of ones in a, low bit first.", builder.finish(out=count))


def _below(request: Request) -> Design:
    builder = Builder("below", a=request.bits.bit_length(), b=request.bits.bit_length())
    verdict = counting.at_most(builder, *builder.inputs.values())
    return _single("out = whether the weight a is at most the cutoff b.", builder.finish(out=[verdict]))


def _change_basis(request: Request, to_normal: bool) -> Design:
    basis = normal_basis(request.require_type2_field())
    builder = Builder("change_basis", a=request.bits)
    matrix = basis.to_normal if to_normal else basis.from_normal
    circuit = builder.finish(out=apply_map(builder, matrix, builder.inputs["a"], request.bits))
    direction = "polynomial to normal" if to_normal else "normal to polynomial"
    return _single(f"out = a, from {direction} basis. Normal bit i is for {basis.generator:#x}^(2^i).", circuit)


_E = Kind.ELEMENT
_BUILT_IN: dict[str, Operation] = {
    "polymul": lambda r: _single("out = a * b, as polynomials.", polymul(r.bits, r.plan)),
    "weight": _weight,
    "below": _below,
    "add": lambda r: _formula("out = a + b", Element.__add__, r, a=_E, b=_E),
    "mul": lambda r: _formula("out = a * b", Element.__mul__, r, a=_E, b=_E),
    "square": lambda r: _formula("out = a^2", Element.square, r, a=_E),
    "inverse": lambda r: _formula("out = 1 / a, or 0 for 0", Element.inverse, r, a=_E),
    "msquare": lambda r: _formula(f"out = a^(2^{r.power})", lambda a: a.frobenius(r.power), r, a=_E),
    "msquare_if": lambda r: _formula(
        f"out = a^(2^{r.power}) in the lanes where b is 1, and a in the others",
        lambda a, b: b.select(a.frobenius(r.power), a),
        r,
        a=_E,
        b=Kind.BIT,
    ),
    "multprep": lambda r: _single("out = a, from normal to optimal polynomial basis.", r.normal_basis.multprep),
    "ppn": lambda r: _single("out = a * b, from optimal polynomial to normal basis.", r.normal_basis.ppn),
    "ppp": lambda r: _single("out = a * b, in optimal polynomial basis.", r.normal_basis.ppp),
    "to_normal": lambda r: _change_basis(r, to_normal=True),
    "from_normal": lambda r: _change_basis(r, to_normal=False),
}


def operation_names() -> list[str]:
    return [*_BUILT_IN, *sorted(metadata.entry_points(group=_ENTRY_POINTS).names)]


def find_operation(name: str) -> Operation:
    if name in _BUILT_IN:
        return _BUILT_IN[name]
    for entry in metadata.entry_points(group=_ENTRY_POINTS, name=name):
        operation: Operation = entry.load()
        return operation
    hint = "; step needs the project installed, as by `pip install -e .`" if name == "step" else ""
    raise InputError(f"unknown operation {quote(name)}; choose from {', '.join(operation_names())}{hint}")
