"""Runs a field program on whole batches, through a generated kernel."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from bitgen import limbs
from bitgen.ir.program import Program, width
from bitgen.limbs import Limbs
from bitgen.reference.field import BinaryField
from bitgen.runtime.loader import bind, load_generated
from bitgen.targets import TARGETS

_ALIGNMENT = 64
_POINTER, _UNSIGNED, _COUNT = ctypes.c_void_p, ctypes.c_uint, ctypes.c_uint64


def aligned_zeros(*shape: int) -> NDArray[np.uint64]:
    """Aligned for the widest word."""
    size = math.prod(shape)
    memory = np.zeros(size + _ALIGNMENT // 8, np.uint64)
    start = -memory.ctypes.data % _ALIGNMENT // 8
    return memory[start : start + size].reshape(shape)


@dataclass(frozen=True)
class Blocks:
    """A bitsliced batch. `words` is indexed by block, bit and part of a word; lanes past `count` mean nothing."""

    target: str
    count: int
    words: NDArray[np.uint64]

    @staticmethod
    def empty(target: str, count: int, bits: int) -> Blocks:
        lanes = TARGETS[target].lanes
        return Blocks(target, count, aligned_zeros(-(-count // lanes), bits, lanes // 64))

    @staticmethod
    def from_limbs(target: str, rows: Limbs, bits: int) -> Blocks:
        blocks = Blocks.empty(target, len(rows), bits)
        _transposer(target).slice(blocks.words.ctypes.data, rows.ctypes.data, bits, len(rows))
        return blocks

    def __len__(self) -> int:
        return self.count

    def to_limbs(self) -> Limbs:
        bits = self.words.shape[1]
        rows = np.empty((self.count, limbs.count(bits)), np.uint64)
        _transposer(self.target).unslice(rows.ctypes.data, self.words.ctypes.data, bits, self.count)
        return rows

    def nonzero(self) -> NDArray[np.uint8]:
        """A flag for each value."""
        any_bit = np.bitwise_or.reduce(self.words, axis=1).astype("<u8")
        return np.unpackbits(any_bit.view(np.uint8), bitorder="little")[: self.count]


@cache
def _transposer(target: str) -> ctypes.CDLL:
    def generate() -> str:
        from bitgen.emit.c import Frame, emit_c

        return emit_c([Frame("c/slices.c.j2", {})], TARGETS[target], "kernel", [])

    signature = None, _POINTER, _POINTER, _UNSIGNED, _COUNT
    return bind(load_generated(["slices", target], generate), slice=signature, unslice=signature)


@lru_cache(maxsize=256)
def _kernel(program: Program, field: BinaryField | None, target: str) -> ctypes.CDLL:
    def generate() -> str:
        # The generator is imported only when the cache has no kernel.
        from bitgen.generate import source
        from bitgen.operations import Design, Piece
        from bitgen.request import Request

        request = Request(field=field, target=target)
        piece = Piece.of_program(program, request.chosen_basis if field else None)
        return source(
            {"batch": Design("A traced function.", (piece,), "c/batch.c.j2")}, request, "kernel", origin="bitgen"
        )

    library = load_generated(["batch", repr(program), field and field.modulus, target], generate)
    return bind(library, workspace_bytes=(_COUNT,), run=(None, _POINTER, _UNSIGNED, _COUNT, _POINTER))


def run_program(
    program: Program,
    field: BinaryField | None,
    target: str,
    inputs: Sequence[Limbs | Blocks],
) -> list[Limbs | Blocks]:
    """The inputs are contiguous, in range and of one length. The outputs are sliced if the first input is."""
    kernel, count = _kernel(program, field, target), len(inputs[0])
    outputs: list[Limbs | Blocks] = []
    for _, shape, _ in program.outputs:
        bits = width(shape, field.m if field else 0)
        sliced = isinstance(inputs[0], Blocks)
        outputs.append(Blocks.empty(target, count, bits) if sliced else np.empty((count, limbs.count(bits)), np.uint64))
    ports = [*outputs, *inputs]
    addresses = [(port.words if isinstance(port, Blocks) else port).ctypes.data for port in ports]
    sliced_ports = sum(1 << i for i, port in enumerate(ports) if isinstance(port, Blocks))
    workspace = aligned_zeros(kernel.workspace_bytes() // 8)
    kernel.run((_POINTER * len(ports))(*addresses), sliced_ports, count, workspace.ctypes.data)
    return outputs
