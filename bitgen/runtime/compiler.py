"""Finds a C compiler and builds shared libraries with it."""

from __future__ import annotations

import importlib.util
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from bitgen.emit import frames
from bitgen.errors import Unavailable, quote
from bitgen.runtime import cache

LIBRARY_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
ZIG = (sys.executable, "-m", "ziglang", "cc")
# The code arrives scheduled, so higher levels only take longer. No flag names a processor: each function
# asks for its own instructions, and one cache can serve unlike machines.
FLAGS = ("-std=c99", "-O1", "-shared", "-fPIC")


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]
    version: str
    flags: tuple[str, ...]
    epilogue: str = ""  # C that is added to every source

    def build(self, source: str) -> bytes:
        """A shared library."""
        with tempfile.TemporaryDirectory(dir=cache.writable_folder(), ignore_cleanup_errors=True) as folder:
            source_file, library = Path(folder, "kernel.c"), Path(folder, "kernel" + LIBRARY_SUFFIX)
            try:
                source_file.write_text(source + self.epilogue, encoding="utf-8")
                result = _run([*self.command, *self.flags, str(source_file), "-o", str(library)])
                if result.returncode == 0 and library.exists():
                    return library.read_bytes()
            except OSError as error:
                raise Unavailable(f"cannot build a kernel in {folder}: {error.strerror}") from None
        lines = result.stderr.splitlines() or [f"exit status {result.returncode}, and no library"]
        cause = next((line for line in lines if "error" in line), lines[-1])
        raise Unavailable(f"the C compiler {shlex.join(self.command)} failed: {cause.strip()[-200:]}")


def find_compiler() -> Compiler:
    """$CC if it is set; else the system's compiler, else the ziglang wheel."""
    return _find(os.environ.get("CC", "").strip(), os.environ.get("PATH", ""))


@lru_cache(maxsize=4)
def _find(chosen: str, search_path: str) -> Compiler:
    if chosen:
        if compiler := _probe(_split(chosen)):
            return compiler
        raise Unavailable(f"CC names the C compiler {quote(chosen)}, which does not run; correct or unset CC")
    system = [(path,) for name in ("cc", "gcc", "clang") if (path := shutil.which(name, path=search_path))]
    zig = [ZIG] if importlib.util.find_spec("ziglang") else []
    # A gcc on a Windows path may build for Cygwin or for 32 bits, and Python could load neither.
    for command in [*zig, *system] if sys.platform == "win32" else [*system, *zig]:
        if compiler := _probe(command):
            return compiler
    raise Unavailable("no C compiler found: install gcc or clang, run `pip install ziglang`, or set CC")


def _split(command: str) -> tuple[str, ...]:
    if shutil.which(command):
        return (command,)
    try:
        return tuple(shlex.split(command, posix=sys.platform != "win32"))
    except ValueError:
        return (command,)


def _probe(command: tuple[str, ...]) -> Compiler | None:
    try:
        result = _run([*command, "--version"])
    except OSError:
        return None
    if result.returncode:
        return None
    return configure(command, result.stdout, sys.platform)


def configure(command: tuple[str, ...], version: str, system: str) -> Compiler:
    """The compiler with the flags that it needs on a system, which is named as in `sys.platform`."""
    flags: tuple[str, ...] = FLAGS
    if not _is_zig(command):
        # On macOS, Python may be running under Rosetta.
        return Compiler(command, version, (*flags, "-arch", platform.machine()) if system == "darwin" else flags)
    flags += ("-mcpu=baseline", "-s")  # zig would build for this very processor, with debug tables
    if system == "win32":
        flags += ("-nostdlib", "-ffreestanding", "-rtlib=compiler-rt")
        return Compiler(command, version, flags, frames.render("c/dll.c.j2"))
    return Compiler(command, version, flags)


def _is_zig(command: Sequence[str]) -> bool:
    return any(Path(word).stem in ("zig", "ziglang", "python-zig") for word in command[:3])


def _run(command: Sequence[str]) -> subprocess.CompletedProcess[str]:
    environment = dict(os.environ)
    if _is_zig(command):
        # Left alone, zig needs to write in the home folder.
        for variable in ("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"):
            environment.setdefault(variable, str(cache.writable_folder() / "zig"))
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", env=environment
    )
