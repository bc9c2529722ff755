import os
import shlex
import subprocess
import sys
import tempfile

import pytest

from bitgen import Unavailable
from bitgen.runtime import cache, compiler, loader
from bitgen.runtime.ceiling import measure_ceiling
from bitgen.runtime.cpu import runnable_targets
from tests.support.tools import checked, posix_only

SOURCE = "int answer(void) { return 42; }\n"
LOAD = f"from bitgen.runtime.loader import load_source; print(load_source({SOURCE!r}).answer())"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BITGEN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """Points CC at a slow wrapper, and gives a function that counts its builds."""
    log, wrapper = tmp_path / "builds", tmp_path / "a compiler"
    real = shlex.join(compiler.find_compiler().command)
    wrapper.write_text(f'#!/bin/sh\ncase "$*" in *-shared*) echo >> "{log}"; sleep 0.3;; esac\nexec {real} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("CC", str(wrapper))
    return lambda: len(log.read_text())


def load_in_new_process(**options):
    assert checked(sys.executable, "-c", LOAD, **options).strip() == b"42"


@posix_only
def test_the_key_is_source_compiler_and_flags(folder, builds, monkeypatch):
    assert loader.load_source(SOURCE).answer() == 42
    load_in_new_process()
    assert builds() == 1
    assert loader.load_source(SOURCE.replace("42", "43")).answer() == 43
    assert builds() == 2
    monkeypatch.setenv("CC", shlex.join([os.environ["CC"], "-DOTHER"]))
    loader.load_source(SOURCE)
    assert builds() == 3
    monkeypatch.setattr(compiler, "FLAGS", (*compiler.FLAGS, "-O0"))
    compiler._find.cache_clear()
    loader.load_source(SOURCE)
    assert builds() == 4


@posix_only
def test_processes_that_build_at_once_share_one_build(folder, builds):
    racers = [subprocess.Popen([sys.executable, "-c", LOAD], stdout=subprocess.PIPE) for _ in range(4)]
    assert [racer.communicate()[0].strip() for racer in racers] == [b"42"] * 4
    assert builds() == 1


@pytest.mark.parametrize("damage", [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: bytes(len(b))])
def test_a_damaged_entry_is_rebuilt(folder, damage):
    load_in_new_process()
    (entry,) = folder.glob(f"*{compiler.LIBRARY_SUFFIX}")
    entry.write_bytes(damage(entry.read_bytes()))
    load_in_new_process()


@posix_only
def test_a_home_that_cannot_be_written(tmp_path, builds):
    # Permissions do not stop root, but a home below a plain file stops everyone.
    (tmp_path / "file").touch()
    environment = {k: v for k, v in os.environ.items() if k not in ("BITGEN_CACHE", "XDG_CACHE_HOME")}
    environment |= {"HOME": str(tmp_path / "file" / "home"), "TMPDIR": str(tmp_path)}
    load_in_new_process(env=environment)
    load_in_new_process(env=environment)
    assert builds() == 1


@posix_only
def test_a_fallback_folder_that_others_can_write_is_not_used(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("BITGEN_CACHE", str(tmp_path / "file" / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    open_to_all = tmp_path / f"bitgen-{os.getuid()}"
    open_to_all.mkdir()
    open_to_all.chmod(0o777)
    assert cache.cached_file("key", ".txt", lambda: b"text").read_bytes() == b"text"
    assert not list(open_to_all.iterdir())


def test_generation_is_skipped_until_the_generator_changes(folder, tmp_path):
    calls, package = [], tmp_path / "package"
    package.mkdir()

    def generate():
        calls.append(None)
        return SOURCE

    for text, expected in (("a = 1", 1), ("a = 1", 1), ("a = 2", 2)):
        (package / "formula.py").write_text(text)
        cache.fingerprint.cache_clear()
        assert loader.load_generated("recipe", generate, [package]).answer() == 42
        assert len(calls) == expected


def test_no_compiler(folder, monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setitem(sys.modules, "ziglang", None)
    with pytest.raises(Unavailable, match=r"no C compiler.*pip install ziglang"):
        loader.load_source(SOURCE)


def test_a_failed_build_is_one_line(folder):
    with pytest.raises(Unavailable, match=r"^the C compiler .* failed: .*error.*$"):
        loader.load_source("this is not C")


def test_detection_agrees_with_numpy():
    from numpy._core._multiarray_umath import __cpu_features__ as features

    expected = [ours for ours, name in (("avx512", "AVX512F"), ("avx2", "AVX2"), ("neon", "ASIMD")) if features[name]]
    assert list(runnable_targets()) == [*expected, "c"]


def test_the_ceiling_is_a_plausible_rate():
    for target in runnable_targets()[:-1]:
        assert 1e6 < measure_ceiling(target, 0.01) < 1e14
