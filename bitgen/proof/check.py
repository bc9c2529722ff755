"""Compares a circuit with its specification, by the strongest method that applies.

Two functions that are affine in each port, with no product of more than two ports, are equal if they agree at
0, at each single bit, and at each pair of bits from two ports. That is a proof, and so is trying every input.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, islice, product
from random import Random

from bitgen.ir.circuit import Circuit
from bitgen.proof.degree import circuit_terms, union
from bitgen.proof.specification import Case, Specification, run_cases

_MOST_BITS_TO_EXHAUST = 16
_MOST_CASES_FOR_A_PROOF = 2_000_000
_RANDOM_CASES = 4096
_MOST_BITS_FOR_ALL_PAIRS = 192
_MOST_SINGLE_BITS = 4096  # of one port
_CASES_AT_ONCE = 8192


@dataclass(frozen=True)
class Mismatch:
    inputs: Case
    expected: Case
    found: Case


@dataclass(frozen=True)
class Verdict:
    method: str  # linear, bilinear, exhaustive or random; all but the last are proofs
    cases: int
    mismatch: Mismatch | None


def check(circuit: Circuit, specification: Specification) -> Verdict:
    method, cases = _choose_cases(circuit, specification)
    remaining, tried = iter(cases), 0
    while chunk := list(islice(remaining, _CASES_AT_ONCE)):
        for case, expected, found in zip(chunk, specification.outputs(chunk), run_cases(circuit, chunk), strict=True):
            tried += 1
            if expected != found:
                return Verdict(method, tried, Mismatch(case, expected, found))
    return Verdict(method, tried, None)


def _choose_cases(circuit: Circuit, specification: Specification) -> tuple[str, Iterable[Case]]:
    widths = [port.width for port in circuit.inputs]
    terms = specification.terms()
    terms = terms if terms is None else union([terms, circuit_terms(circuit)])
    if terms is not None and sum(widths) ** 2 // 4 * any(t.bit_count() == 2 for t in terms) <= _MOST_CASES_FOR_A_PROOF:
        masks = sorted({0, *terms, *(1 << i for i in range(len(widths)))})
        method = "bilinear" if any(mask.bit_count() == 2 for mask in masks) else "linear"
        return method, (case for mask in masks for case in _unit_cases(widths, mask))
    if sum(widths) <= _MOST_BITS_TO_EXHAUST:
        return "exhaustive", product(*(range(1 << width) for width in widths))
    return "random", chain(_sparse_cases(widths), _directed_cases(widths))


def _unit_cases(widths: Sequence[int], ports: int) -> Iterable[Case]:
    """One bit set in each of those ports, and none in the others."""
    return product(*([1 << bit for bit in range(width)] if ports >> i & 1 else [0] for i, width in enumerate(widths)))


def _sparse_cases(widths: Sequence[int]) -> Iterator[Case]:
    """One or two bits away from all zeros and all ones, and one bit away from equal operands.

    In a test for zero or for equality, each gate shows only on a few such inputs.
    """
    random = Random(0)
    bits = [(i, bit) for i, width in enumerate(widths) for bit in range(min(width, _MOST_SINGLE_BITS))]
    pairs = list(combinations(bits, 2)) if len(bits) <= _MOST_BITS_FOR_ALL_PAIRS else []
    for base, flips in ((0, pairs), (-1, pairs), (random.getrandbits(max(widths)), [])):
        for flipped in chain([()], zip(bits), flips):
            case = [base & (1 << width) - 1 for width in widths]
            for i, bit in flipped:
                case[i] ^= 1 << bit
            yield tuple(case)


def _directed_cases(widths: Sequence[int]) -> Iterator[Case]:
    """Uniform inputs almost never reach a counter's top carries, a test for zero or a test for equality."""
    random = Random(0)

    def value(width: int, earlier: list[int]) -> int:
        ones = (1 << width) - 1
        match random.randrange(8):
            case 0:
                return random.choice((0, 1, ones))
            case 1:
                return random.choice((0, ones)) ^ 1 << random.randrange(width) ^ 1 << random.randrange(width)
            case 2:
                return random.choice((0, ones)) ^ ones >> random.randrange(width) << random.randrange(width) & ones
            case 3 | 4:
                return sum(1 << i for i in random.sample(range(width), random.randint(0, width)))
            case 5 if earlier:
                return random.choice(earlier) & ones ^ random.choice((0, 1 << random.randrange(width)))
        return random.getrandbits(width)

    for _ in range(_RANDOM_CASES):
        case: list[int] = []
        for width in widths:
            case.append(value(width, case))
        yield tuple(case)
