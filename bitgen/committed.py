"""The files of generated/ in a checkout: GF(2^131), one folder a target."""

from collections.abc import Iterator
from pathlib import Path

from bitgen.errors import InputError
from bitgen.fields import parse_field
from bitgen.generate import source
from bitgen.operations import find_operation
from bitgen.request import Request
from bitgen.targets import TARGETS

_FILES = {"gf131.h": ("add", "mul", "square", "inverse"), "walk.c": ("step",)}


def generated_files() -> Iterator[tuple[Path, str]]:
    """Each file's path below generated/, and its text."""
    for target in TARGETS:
        request = Request(field=parse_field(131), target=target)
        for name, operations in _FILES.items():
            designs = {operation: find_operation(operation)(request) for operation in operations}
            yield Path(target, name), source(designs, request, header=name.endswith(".h"))


def find_checkout() -> Path:
    """The checkout around the working folder, or else the one that this code runs from."""
    for folder in (Path.cwd(), *Path.cwd().parents, Path(__file__).resolve().parent.parent):
        if all((folder / part).exists() for part in ("pyproject.toml", "bitgen/committed.py", "templates")):
            return folder
    raise InputError("name an operation; without one, emit rewrites generated/ and needs a checkout of bitgen")
