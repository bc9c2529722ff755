"""Reads a problem from a catalogue name, a JSON file or a mapping."""

import difflib
import json
import operator
import os
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from bitgen.errors import InputError, quote
from ecdlp import catalogue
from ecdlp.problems import Problem

Source = Problem | Mapping[str, Any] | str | os.PathLike[str]

_MAX_FILE_BYTES = 2**20
_MAX_NUMBER_BITS = 2048


def load(source: Source) -> Problem:
    """The validated problem for a catalogue name, the path of a JSON file, or a dict."""
    if isinstance(source, Problem):
        return source
    if isinstance(source, Mapping):
        return _from_mapping(source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a problem is a catalogue name, a path or a dict, not {type(source).__name__}")
    if isinstance(source, str) and source.strip().lower() in catalogue.entries():
        return _from_catalogue(source.strip().lower())
    content = _read(Path(source))
    try:
        return _from_mapping(_parse(content))
    except InputError as error:
        raise InputError(f"{quote(os.fspath(source), 200)}: {error}") from None


def read_integer(name: str, value: object) -> int:
    """An integer of any type, or its text in decimal or 0x hex."""
    number = None
    if isinstance(value, str):
        text = value.strip().lower()
        if len(text) > _MAX_NUMBER_BITS:
            raise InputError(f"{name} is too large: the limit is {_MAX_NUMBER_BITS} bits")
        if re.fullmatch(r"[-+]?(0x[0-9a-f]+|[0-9]+)", text):
            number = int(text, 16 if "x" in text else 10)
    elif hasattr(value, "__index__") and not isinstance(value, bool):
        try:
            number = operator.index(value)
        except TypeError:
            number = None  # an array
    if number is None:
        raise InputError(f"{name} must be an integer, in decimal or 0x hex, not {quote(value)}")
    if number.bit_length() > _MAX_NUMBER_BITS:
        raise InputError(f"{name} is too large: the limit is {_MAX_NUMBER_BITS} bits")
    return number


@lru_cache
def _from_catalogue(name: str) -> Problem:
    return _from_mapping(catalogue.entries()[name])


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_MAX_FILE_BYTES + 1)
    except (FileNotFoundError, ValueError):
        close = difflib.get_close_matches(str(path).lower(), catalogue.entries(), n=1)
        hint = f"did you mean {catalogue.entries()[close[0]]['name']}?" if close else "`ecdlp list` shows the names"
        raise InputError(f"unknown problem {quote(str(path), 200)}: no such name or file; {hint}") from None
    except OSError as error:
        raise InputError(f"cannot read {quote(str(path), 200)}: {error.strerror}") from None


def _parse(content: bytes) -> Mapping[str, Any]:
    if len(content) > _MAX_FILE_BYTES:
        raise InputError("the file is over 1 MB, too large for a problem")
    try:
        # Given bytes, the parser finds the Unicode encoding and skips a byte-order mark.
        parsed = json.loads(content, object_pairs_hook=_unique, parse_int=lambda n: read_integer("a number", n))
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}") from None
    except UnicodeDecodeError:
        raise InputError("not valid JSON: the text is not UTF-8") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    if isinstance(parsed, list) and len(parsed) == 1:
        (parsed,) = parsed
    if not isinstance(parsed, dict):
        found = f"a list of {len(parsed)}" if isinstance(parsed, list) else quote(parsed)
        raise InputError(f"the file must hold one problem as a JSON object, not {found}")
    return parsed


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if key in entries and entries[key] != value:
            raise InputError(f"the key {quote(key)} appears twice, with different values")
        entries[key] = value
    return entries


def _from_mapping(entries: Mapping[str, Any]) -> Problem:
    def required(key: str) -> Any:
        if entries.get(key) is None:
            raise InputError(f"the key '{key}' is missing")
        return entries[key]

    def number(key: str) -> int:
        return read_integer(key, required(key))

    def optional_number(key: str) -> int | None:
        return None if entries.get(key) is None else number(key)

    def text(key: str) -> str | None:
        return None if entries.get(key) is None else str(entries[key])

    kind = str(required("kind")).strip().lower()
    if kind not in ("binary", "prime"):
        raise InputError(f"unknown kind {quote(entries['kind'])}: it must be 'binary' or 'prime'")
    modulus = _exponents(required("modulus"), optional_number("m")) if kind == "binary" else None
    p = number("p") if kind == "prime" else None
    a, b = number("a"), number("b")
    if p and p > 0:
        a, b = a % p, b % p  # standards write a = -3
    return Problem(
        kind=kind,
        modulus=modulus,
        p=p,
        a=a,
        b=b,
        P=(number("Px"), number("Py")),
        Q=(number("Qx"), number("Qy")),
        order=number("order"),
        cofactor=optional_number("cofactor"),
        solution=optional_number("solution"),
        name=text("name"),
        source=text("source"),
        note=text("note"),
    )


def _exponents(modulus: object, m: int | None) -> tuple[int, ...]:
    if not isinstance(modulus, list | tuple) or not modulus:
        raise InputError(f"the modulus must be a list of exponents, such as [131, 13, 2, 1, 0], not {quote(modulus)}")
    exponents = sorted((read_integer("an exponent of the modulus", entry) for entry in modulus), reverse=True)
    if m not in (None, exponents[0]):
        raise InputError(f"m is {quote(m)}, but the modulus has degree {quote(exponents[0])}")
    return tuple(exponents)
