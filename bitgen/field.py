"""Batched arithmetic in GF(2^m), on generated kernels."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from bitgen.batches import Sliced, read_batch
from bitgen.fields import parse_field
from bitgen.kernels import InverseKernel, Kernel
from bitgen.reference import polynomial
from bitgen.runtime.batch import Blocks
from bitgen.runtime.cpu import check_backend, resolve_backend


class Field:
    """GF(2^m) in polynomial basis, named by its modulus ("x^7+x+1"), the exponents of that, or its degree.

    A batch is a sequence of ints, a galois array, a uint64 array of shape (n, ⌈m/64⌉) with the low limb
    first, or the result of `slice`. A result has the form of the first argument.
    """

    def __init__(self, modulus: int | str | Sequence[int], *, backend: str = "auto") -> None:
        self._field = parse_field(modulus)
        self._backend = check_backend(backend)
        self._add = self.trace(lambda a, b: a + b)
        self._mul = self.trace(lambda a, b: a * b)
        self._square = self.trace(lambda a: a.square())
        self._inverse = InverseKernel(lambda a: a.inverse(), {}, self._field, self._backend)

    @property
    def m(self) -> int:
        return self._field.m

    @property
    def modulus(self) -> tuple[int, ...]:
        """The exponents, highest first."""
        return tuple(polynomial.exponents(self._field.modulus))

    def add(self, a: Any, b: Any) -> Any:
        return self._add(a, b)

    def mul(self, a: Any, b: Any) -> Any:
        return self._mul(a, b)

    def square(self, a: Any) -> Any:
        return self._square(a)

    def inverse(self, a: Any) -> Any:
        """Raises ZeroDivisionError, with the index, if an element is 0."""
        return self._inverse(a)

    def slice(self, a: Any) -> Sliced:
        """Transpose a batch once, for many operations. `.ints()` or `.limbs()` brings a result back."""
        target = resolve_backend(self._backend)
        batch = read_batch("a", a, self.m, self._field, target)
        return Sliced(batch if isinstance(batch, Blocks) else Blocks.from_limbs(target, batch, self.m), self._field)

    def trace(self, function: Callable[..., Any] | None = None, /, **widths: int) -> Any:
        """Trace a function over elements, directly or as a decorator. An argument given a width is bits."""
        if function is None:
            return partial(self.trace, **widths)
        return Kernel(function, widths, self._field, self._backend)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Field) and self._field == other._field

    def __hash__(self) -> int:
        return hash(self._field)

    def __reduce__(self) -> tuple[Callable[..., "Field"], tuple[tuple[int, ...]]]:
        return partial(Field, backend=self._backend), (self.modulus,)

    def __repr__(self) -> str:
        return f"Field({polynomial.show(self._field.modulus)!r})"
