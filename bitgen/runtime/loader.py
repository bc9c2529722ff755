"""From source, or from a recipe for source, to a loaded library."""

import ctypes
import hashlib
import sysconfig
from collections.abc import Callable, Sequence
from dataclasses import astuple
from functools import cache
from pathlib import Path

from bitgen.emit import frames
from bitgen.errors import Unavailable
from bitgen.runtime.cache import FOLDER_VARIABLE, cached_file
from bitgen.runtime.compiler import LIBRARY_SUFFIX, find_compiler

_PACKAGE = Path(__file__).resolve().parent.parent


def load_source(source: str) -> ctypes.CDLL:
    """Calls into the library release the GIL."""
    compiler = find_compiler()
    key = [source, astuple(compiler), sysconfig.get_platform()]
    library = cached_file(key, LIBRARY_SUFFIX, lambda: compiler.build(source))
    try:
        return ctypes.CDLL(str(library))
    except OSError as error:
        raise Unavailable(f"cannot load a compiled kernel ({error}); check CC and {FOLDER_VARIABLE}") from None


def load_generated(recipe: object, generate: Callable[[], str], packages: Sequence[Path] = ()) -> ctypes.CDLL:
    """As `load_source`, and skips generation too while the recipe and the generator's own files are unchanged.

    `recipe` is a JSON value. `packages` are any other folders whose code shapes the source.
    """
    find_compiler()  # fail before generating
    key = [recipe, [_fingerprint(folder) for folder in (_PACKAGE, frames.FOLDER, *packages)]]
    return load_source(cached_file(key, ".c", lambda: generate().encode()).read_text(encoding="utf-8"))


@cache
def _fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted([*folder.rglob("*.py"), *folder.rglob("*.j2")]):
        digest.update(file.relative_to(folder).as_posix().encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()
