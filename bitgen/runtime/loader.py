"""From source, or from a recipe for source, to a loaded library."""

import ctypes
import sysconfig
from collections.abc import Callable, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

from bitgen.errors import Unavailable
from bitgen.runtime.cache import FOLDER_VARIABLE, cached_file, fingerprint, generator_fingerprint
from bitgen.runtime.compiler import LIBRARY_SUFFIX, find_compiler


def load_source(source: str) -> ctypes.CDLL:
    """Calls into the library release the GIL."""
    compiler = find_compiler()
    key = [source, astuple(compiler), sysconfig.get_platform()]
    library = cached_file(key, LIBRARY_SUFFIX, lambda: compiler.build(source))
    try:
        return ctypes.CDLL(str(library))
    except OSError as error:
        raise Unavailable(f"cannot load a compiled kernel ({error}); check CC and {FOLDER_VARIABLE}") from None


def bind(library: ctypes.CDLL, **signatures: tuple[Any, ...]) -> ctypes.CDLL:
    """Declare functions, each by its result type and then its argument types."""
    for name, (result, *arguments) in signatures.items():
        if not hasattr(library, name):
            raise Unavailable(f"the compiled kernel does not export {name}: CC must be a C compiler that hides nothing")
        getattr(library, name).restype, getattr(library, name).argtypes = result, arguments
    return library


def load_generated(recipe: object, generate: Callable[[], str], packages: Sequence[Path] = ()) -> ctypes.CDLL:
    """As `load_source`, and skips generation too while the recipe and the generator's own files are unchanged.

    `recipe` is a JSON value. `packages` are any other folders whose code shapes the source.
    """
    find_compiler()  # fail before generating
    key = [recipe, generator_fingerprint(), *map(fingerprint, packages)]
    return load_source(cached_file(key, ".c", lambda: generate().encode()).read_text(encoding="utf-8"))
