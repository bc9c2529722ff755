"""What a circuit is meant to compute."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bitgen.ir.circuit import Circuit
from bitgen.ir.evaluate import evaluate
from bitgen.ir.interpret import interpret
from bitgen.ir.program import Program
from bitgen.proof.degree import Terms, circuit_terms, program_terms
from bitgen.reference.encoding import Encoding

Case = tuple[int, ...]  # a value for each port


@dataclass(frozen=True)
class Specification:
    outputs: Callable[[Sequence[Case]], list[Case]]
    terms: Callable[[], Terms]

    @staticmethod
    def of_function(function: Callable[..., int], terms: Terms = None) -> Specification:
        return Specification(lambda cases: [(int(function(*case)),) for case in cases], lambda: terms)

    @staticmethod
    def of_program(program: Program, encoding: Encoding | None) -> Specification:
        return Specification(
            lambda cases: [evaluate(program, encoding, case) for case in cases], lambda: program_terms(program)
        )

    @staticmethod
    def of_circuit(circuit: Circuit) -> Specification:
        return Specification(lambda cases: run_cases(circuit, cases), lambda: circuit_terms(circuit))


def run_cases(circuit: Circuit, cases: Sequence[Case]) -> list[Case]:
    columns = {port.name: column for port, column in zip(circuit.inputs, zip(*cases, strict=True), strict=True)}
    return list(zip(*interpret(circuit, **columns).values(), strict=True))
