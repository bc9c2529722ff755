"""Installation away from the checkout, and kernels for other compilers and operating systems."""

import json
import os
import shlex
import sys
import zipfile

import pytest

import ecdlp
from bitgen.emit import frames
from bitgen.runtime.compiler import configure
from ecdlp.engines.native import kernel_source
from ecdlp.walks.koblitz import walk_for
from tests.support.data import INSTANCES, M41, WALK_VECTORS
from tests.support.tools import ROOT, checked, command, need, need_zig


def test_the_wheel_works_away_from_the_checkout(tmp_path):
    # Without isolation nothing is downloaded. The wheel is built from the source archive, so both are checked.
    checked(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        tops = {name.split("/")[0] for name in wheel.namelist()}
        assert {top for top in tops if not top.endswith(".dist-info")} == {"bitgen", "ecdlp"}
        wheel.extractall(tmp_path / "site")
    environment = {"PYTHONPATH": str(tmp_path / "site")}
    probe = "from bitgen.emit.frames import FOLDER; print(FOLDER)"
    folder = checked(sys.executable, "-c", probe, cwd=tmp_path, env=os.environ | environment, text=True).strip()
    assert folder == str(tmp_path / "site" / "bitgen" / "templates")
    (tmp_path / "m41.json").write_text(json.dumps(M41))
    assert M41["solution"] in command("ecdlp", "solve", "m41.json", cwd=tmp_path, env=environment).stdout
    assert "ECC2K-130" in command("ecdlp", "list", cwd=tmp_path, env=environment).stdout


@pytest.mark.parametrize("name", ["zig", "clang"])
def test_other_compilers_give_the_walk_vectors(name, tmp_path):
    compiler = shlex.join(need_zig()) if name == "zig" else need("clang", "clang")
    entry = INSTANCES["koblitz-m83-a1"]
    (tmp_path / "problem.json").write_text(json.dumps(entry))
    expected = [f"{v['x']},{v['y']}" for v in WALK_VECTORS if (v["problem"], v["steps"]) == (entry["name"], 1000)]
    for backend in ("auto", "c"):
        arguments = ("advance", tmp_path / "problem.json", "--steps", 1000, "--backend", backend)
        result = command("ecdlp", *arguments, env={"CC": compiler})
        assert result.stdout.split() == expected, result.stderr


def test_zig_is_used_where_there_is_no_compiler(tmp_path):
    need_zig()
    (tmp_path / "m41.json").write_text(json.dumps(M41))
    result = command("ecdlp", "solve", tmp_path / "m41.json", env={"CC": "", "PATH": str(tmp_path)})
    assert M41["solution"] in result.stdout, result.stderr


@pytest.mark.parametrize(
    ("triple", "system", "targets"),
    [
        ("x86_64-windows-gnu", "win32", ("avx2", "avx512", "c")),
        ("aarch64-windows-gnu", "win32", ("neon",)),
        ("x86_64-macos", "darwin", ("avx2", "avx512")),
        ("aarch64-macos", "darwin", ("neon",)),
    ],
)
def test_kernels_cross_build(triple, system, targets):
    compiler = configure((*need_zig(), "-target", triple, "-Wall", "-Werror"), "", system)
    sources = [(kernel_source(walk_for(ecdlp.load("ECC2K-130")), target), b"kernel_walk_run") for target in targets]
    for source, export in (*sources, (frames.render("c/cpu.c.j2"), b"has_avx2")):
        library = compiler.build(source)
        assert library.startswith({"win32": b"MZ", "darwin": b"\xcf\xfa\xed\xfe"}[system])
        assert export in library
