"""Iteration functions, as values."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from bitgen.errors import InputError, quote
from bitgen.fields import MAX_DEGREE
from ecdlp.reading import read_integer

_MOST_POWERS = 64


@dataclass(frozen=True, init=False)
class Frobenius:
    """R goes to R + σʲ(R), with j = powers[⌊w/2⌋ mod len(powers)] for the weight w of x."""

    powers: tuple[int, ...]

    def __init__(self, powers: Iterable[int] = range(3, 11)) -> None:
        if not isinstance(powers, Iterable) or isinstance(powers, str):
            raise InputError(f"the powers must be a list or a range, not {quote(powers)}")
        checked = tuple(read_integer("a power", power) for power in islice(powers, _MOST_POWERS + 1))
        if not 1 <= len(checked) <= _MOST_POWERS:
            raise InputError(f"a Frobenius rule has from 1 to {_MOST_POWERS} powers")
        if not all(1 <= power < MAX_DEGREE for power in checked):
            raise InputError(f"each power must be from 1 to {MAX_DEGREE - 1}, and these are {quote(checked)}")
        object.__setattr__(self, "powers", checked)

    def power_for(self, weight: int) -> int:
        return self.powers[weight // 2 % len(self.powers)]

    def __str__(self) -> str:
        """The form that `--rule` takes."""
        return f"frobenius:{','.join(map(str, self.powers))}"


STANDARD_RULE = Frobenius()


def read_rule(rule: object) -> Frobenius:
    """A rule, None for the standard one, or text such as frobenius:3,5,7 or frobenius:3-10."""
    if rule is None or isinstance(rule, Frobenius):
        return rule or STANDARD_RULE
    text = "".join(rule.split()).lower() if isinstance(rule, str) else ""
    if text == "frobenius":
        return STANDARD_RULE
    if span := re.fullmatch(r"frobenius:([0-9]{1,9})-([0-9]{1,9})", text):
        return Frobenius(range(int(span[1]), int(span[2]) + 1))
    if re.fullmatch(r"frobenius:[0-9]{1,9}(,[0-9]{1,9})*", text):
        return Frobenius(map(int, text.removeprefix("frobenius:").split(",")))
    raise InputError(f"unknown rule {quote(rule)}; give one such as frobenius:3-10 or frobenius:3,5,7")
