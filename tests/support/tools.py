"""Outside programs, and our own commands as a user runs them."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bitgen.runtime.compiler import ZIG, find_compiler
from bitgen.runtime.cpu import runnable_targets

ROOT = Path(__file__).resolve().parent.parent.parent
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, terminals or shell scripts")


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def need(program, package):
    return shutil.which(program) or missing(f"{program} (Debian package {package})")


def need_zig():
    return list(ZIG) if importlib.util.find_spec("ziglang") else missing("the ziglang wheel")


def need_processor(backend):
    if backend != "reference" and backend not in runnable_targets():
        pytest.skip(f"needs a processor with {backend}")


def checked(*command, **options):
    result = subprocess.run([str(word) for word in command], capture_output=True, timeout=600, **options)
    assert result.returncode == 0, result.stderr[-3000:]
    return result.stdout


def build_program(target, source, folder):
    """Compile C that has a main, and return the command that runs it: here, or for NEON under qemu."""
    if target == "neon" and target not in runnable_targets():
        compiler = [need("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu"), "-static"]
        emulator = [need("qemu-aarch64", "qemu-user")]
    else:
        need_processor(target)
        compiler, emulator = find_compiler().command, []
    (folder / "main.c").write_text(source)
    warnings = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    checked(*compiler, "-std=c99", "-O1", *warnings, folder / "main.c", "-o", folder / "main")
    return [*emulator, folder / "main"]


def command(package, *arguments, env=None, **options):
    return subprocess.run(
        [sys.executable, "-m", package, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=600,
        env=os.environ | (env or {}),
        **options,
    )


def assert_refused(result, status, cause):
    assert result.returncode == status, result.stderr
    assert result.stdout == ""
    assert len(result.stderr.splitlines()) == 1
    assert cause in result.stderr
