import json
import os
import select
import signal
import subprocess
import sys

import pytest

import ecdlp
from bitgen.runtime.cpu import runnable_targets
from tests.support.data import EDGE_CASES, INSTANCES, M23, M41, WALK_VECTORS
from tests.support.tools import assert_refused, command, posix_only

OUTSIDE = next(case["problem"] for case in EDGE_CASES if "outside" in case["why"])


@pytest.fixture
def run(tmp_path):
    files = {"m23": M23, "m41": M41, "outside": OUTSIDE, "off": M41 | {"Qy": 1}, "partial": {"kind": "binary"}}
    for name, problem in files.items():
        (tmp_path / name).write_text(json.dumps(problem))
    return lambda line, **options: command("ecdlp", *line.split(), cwd=tmp_path, **options)


def as_json(result):
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_solve(run):
    result = as_json(run("solve m41 --json --threads 1 --seed 0x10 --backend C"))
    assert (result["k"], result["threads"], result["seed"], result["backend"]) == (M41["solution"], 1, 16, "c")
    assert result["iterations"] > 0 < result["seconds"]
    assert run("solve m23").stdout == f"k = {M23['solution']}\n"


def test_a_tiny_problem_needs_no_compiler(run):
    assert as_json(run("solve m23 --json", env={"CC": "no-such-compiler"}))["k"] == M23["solution"]


def test_a_limit_gives_status_3_after_the_forecast(run):
    result = run("solve ECC2K-130 --iterations 1e5 --json")
    assert result.returncode == 3
    assert json.loads(result.stdout)["k"] is None
    assert "years" in result.stderr.splitlines()[0]


def test_walk_advance_and_start_point(run):
    points = ecdlp.walk(M41, seeds=range(3, 9)).points
    rows = as_json(run("walk m41 --seeds 3:9 --json"))["points"]
    assert [(r["seed"], r["steps"], *(int(r[k], 16) for k in ("x", "y", "hash"))) for r in rows] == list(points)
    assert run("walk m41 --seeds 3,4").stdout.split()[4:6] == ["4", str(points[1].steps)]

    start = run("start-point m41 3").stdout.strip()
    assert run(f"advance m41 {start} infinity --steps {points[0].steps}").stdout.split() == [
        f"{points[0].x:#x},{points[0].y:#x}",
        "infinity",
    ]
    expected = [{"x": v["x"], "y": v["y"]} for v in WALK_VECTORS if (v["problem"], v["steps"]) == ("ECC2K-130", 1000)]
    assert as_json(run("advance ECC2K-130 --steps 1000 --json"))["points"] == expected


def test_generate_then_load_and_solve(run):
    assert run("generate --bits 45 --seed 1 -o planted").stdout == ""
    problem = as_json(run("load planted --json"))
    assert problem == as_json(run("generate --bits 45 --seed 1")) != as_json(run("generate --bits 45 --seed 2"))
    assert int(problem["order"], 16).bit_length() == 45
    assert as_json(run("solve planted --json"))["k"] == problem["solution"]
    assert as_json(run("generate --m 89 --a 1"))["order"] == INSTANCES["koblitz-m89-a1"]["order"]


def test_list_estimate_and_bench(run):
    listed = {row["name"]: row for row in as_json(run("list --json"))["problems"]}
    assert len(listed) == 25
    assert (listed["ECC2K-130"]["supported"], listed["ECC2K-130"]["solved"]) == (True, False)
    assert len(run("list").stdout.splitlines()) == 26
    assert "2^60.9" in run("estimate ECC2K-130").stdout
    figures = as_json(run("bench ECC2K-130 --seconds 0.3 --threads 2 --json"))
    assert min(figures[name] for name in ("rate", "rate_one_thread", "scaling")) > 0
    assert (figures["share_of_limit"] is None) == (runnable_targets() == ("c",))
    assert "1 thread" in run("bench m41 --seconds 0.1 --backend reference").stdout


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("solve off", 2, "Q is not on the curve"),
        ("solve partial", 2, "'modulus' is missing"),
        ("solve ECC2K-131", 2, "unknown problem"),
        ("solve .", 2, "cannot read"),
        ("solve m41 --backend abacus", 2, "unknown backend"),
        ("solve m41 --cutoff 0", 2, "cutoff"),
        ("solve m41 --seconds soon", 2, "--seconds"),
        ("solve", 2, "PROBLEM"),
        ("walk m41 --seeds 1;2", 2, "seed"),
        ("advance m41 1,2 --steps 1", 2, "not on the curve"),
        ("generate", 2, "--bits"),
        ("generate --bits 60 --m 89", 2, "nearest sizes"),
        ("solve outside", 4, "not a multiple of P"),
        ("solve secp112r1", 5, "not supported yet"),
        ("solve m41 --backend cuda", 5, "not supported yet"),
    ],
)
def test_refusals(line, status, cause, run):
    assert_refused(run(line), status, cause)


def test_a_missing_compiler_or_instruction_set(run):
    assert_refused(run("solve m41", env={"CC": "no-such-compiler"}), 5, "no-such-compiler")
    foreign = "avx2" if "neon" in runnable_targets() else "neon"
    assert_refused(run(f"solve m41 --backend {foreign}"), 5, f"cannot run the {foreign}")


@posix_only
@pytest.mark.parametrize(
    "line", ["solve ECC2K-130", "walk ECC2K-130 --seconds 999 --cutoff 40", "advance ECC2K-130 --steps 1e12"]
)
def test_a_terminal_shows_progress_and_ctrl_c_stops(line, tmp_path):
    ours, theirs = os.openpty()
    with (tmp_path / "out").open("w") as out:
        process = subprocess.Popen(
            [sys.executable, "-m", "ecdlp", *line.split()],
            stdout=out,
            stderr=theirs,
            env=os.environ | {"TERM": "xterm", "COLUMNS": "120"},
            # A test run in the background inherits "ignore".
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    try:
        screen = b""
        while b" of about " not in screen:
            assert select.select([ours], [], [], 120)[0], screen
            screen += os.read(ours, 65536)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        while select.select([ours], [], [], 0)[0]:
            screen += os.read(ours, 65536)
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
    assert b"/s" in screen
    assert b"Traceback" not in screen
    if line.startswith("walk"):
        assert f"{len((tmp_path / 'out').read_text().splitlines()):,} points".encode() in screen
