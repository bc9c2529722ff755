"""A user's own function over field elements or bits: traced, and then run, emitted or counted."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import partial, update_wrapper
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

import numpy as np

from bitgen import batches
from bitgen.errors import InputError, quote
from bitgen.ir import tracer
from bitgen.ir.circuit import MAX_PORT_BITS, MAX_PORTS
from bitgen.ir.program import Kind, Shape, width
from bitgen.limbs import Limbs
from bitgen.reference.field import BinaryField
from bitgen.runtime.batch import Blocks, run_program
from bitgen.runtime.cpu import resolve_backend
from bitgen.targets import check_target

if TYPE_CHECKING:
    from bitgen.operations import Design
    from bitgen.request import Request


class Kernel:
    """A traced function. Call it on batches; it is compiled on first use."""

    def __init__(
        self, function: Callable[..., Any], widths: dict[str, int], field: BinaryField | None, backend: str
    ) -> None:
        update_wrapper(self, function)
        self._name = getattr(function, "__name__", "function")
        self._field, self._backend = field, backend
        self._m = field.m if field else 0
        self._shapes = _argument_shapes(function, widths, field is not None)
        # The user's names stay out of the C, where they could collide with a keyword.
        inputs = dict(zip(ascii_lowercase, self._shapes.values(), strict=False))
        self._program = tracer.trace("formula", function, inputs, m=self._m)
        if len(self._program.outputs) > MAX_PORTS:
            raise InputError(f"a traced function can have {MAX_PORTS} results, not {len(self._program.outputs)}")

    def __call__(self, *arguments: Any) -> Any:
        """One batch for each argument. Results have the form of the first."""
        return self._run(arguments[0] if arguments else None, self._read(arguments))

    def emit(self, target: str, *, prefix: str | None = None, header: bool = False, word: int | None = None) -> str:
        """The text of a C file or a circuit file, as `bitgen emit` writes it."""
        from bitgen.emit.c import identifier
        from bitgen.generate import source

        design, request = self._design(target, word=word)
        return source({identifier(self._name): design}, request, prefix, header, "bitgen, from a traced function")

    def stats(self, target: str | None = None, *, gates: int | None = None) -> dict[str, int | float | None]:
        """The figures of `bitgen stats`."""
        from bitgen.generate import statistics

        return statistics(*self._design(target, gates=gates))

    def _design(self, target: str | None, **options: Any) -> tuple[Design, Request]:
        from bitgen.operations import Design, Piece
        from bitgen.request import Request

        request = Request(field=self._field, target=None if target is None else check_target(target), **options)
        piece = Piece.of_program(self._program, request.chosen_basis if self._field else None)
        return Design("A traced function, with its arguments in order.", (piece,)), request

    def _read(self, arguments: tuple[Any, ...]) -> list[Limbs | Blocks]:
        if len(arguments) != len(self._shapes):
            raise TypeError(f"{self._name} takes {len(self._shapes)} batches, not {len(arguments)}")
        target = resolve_backend(self._backend)
        inputs = [
            batches.read_batch(name, batch, width(shape, self._m), self._field_of(shape), target)
            for (name, shape), batch in zip(self._shapes.items(), arguments, strict=True)
        ]
        if len({len(batch) for batch in inputs}) > 1:
            lengths = ", ".join(f"{name} has {len(batch)}" for name, batch in zip(self._shapes, inputs, strict=True))
            raise InputError(f"the batches have unequal lengths: {lengths}")
        if len({batch.shape for batch in arguments if batches.is_galois(batch)}) > 1:
            raise InputError("the galois arrays have unequal shapes")
        return inputs

    def _run(self, model: Any, inputs: list[Limbs | Blocks]) -> Any:
        outputs = run_program(self._program, self._field, resolve_backend(self._backend), inputs)
        results = tuple(
            batches.like(model, output, width(shape, self._m), self._field_of(shape))
            for output, (_, shape, _) in zip(outputs, self._program.outputs, strict=True)
        )
        return results[0] if self._program.outputs[0][0] == "out" else results

    def _field_of(self, shape: Shape) -> BinaryField | None:
        return self._field if shape is Kind.ELEMENT else None


class InverseKernel(Kernel):
    """Refuses a zero, where a traced inverse gives 0."""

    def _run(self, model: Any, inputs: list[Limbs | Blocks]) -> Any:
        (batch,) = inputs
        nonzero = batch.nonzero() if isinstance(batch, Blocks) else batch.any(axis=1)
        if not nonzero.all():
            raise ZeroDivisionError(f"cannot invert the element at index {np.argmin(nonzero)}: it is 0")
        return super()._run(model, inputs)


def _argument_shapes(function: Callable[..., Any], widths: dict[str, int], has_field: bool) -> dict[str, Shape]:
    if not callable(function):
        raise InputError(f"only a function can be traced, not {quote(function)}")
    parameters = inspect.signature(function).parameters.values()
    names = [
        p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD and (p.default is p.empty or p.name in widths)
    ]
    if not 1 <= len(names) <= MAX_PORTS:
        raise InputError(f"a traced function takes from 1 to {MAX_PORTS} arguments, not {len(names)}")
    for name, bits in widths.items():
        if name not in names:
            raise InputError(f"a width is given for {quote(name)}, which is no argument of the function")
        if type(bits) is not int or not 1 <= bits <= MAX_PORT_BITS:
            raise InputError(f"the width of {name} must be from 1 to {MAX_PORT_BITS}, not {quote(bits)}")
    if not has_field and (missing := [name for name in names if name not in widths]):
        raise InputError(f"give the bits of each argument, as in {missing[0]}=8, or use Field.trace for elements")
    return {name: widths.get(name, Kind.ELEMENT) for name in names}


def trace(function: Callable[..., Any] | None = None, /, **widths: int) -> Any:
    """Trace a function over bits, directly or as a decorator. Each argument is a tuple of that many bits."""
    return partial(trace, **widths) if function is None else Kernel(function, widths, None, "auto")
