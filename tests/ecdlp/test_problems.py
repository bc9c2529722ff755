import json
import pickle

import numpy as np
import pytest
import sympy

import ecdlp
from ecdlp import catalogue
from ecdlp.problems import curve_of
from tests.support.data import EDGE_CASES, INSTANCES, M41
from tests.support.tools import ROOT


def test_the_catalogue_is_valid_and_its_published_solutions_hold():
    problems = [ecdlp.load(name.upper()) for name in catalogue.entries()]
    solved = [problem for problem in problems if problem.solution is not None]
    assert (len(problems), len(solved)) == (25, 11)
    assert all(curve_of(p).multiply(p.solution, p.P) == p.Q for p in solved)
    # The library takes these on trust, to start quickly.
    assert all(sympy.isprime(p.order) and sympy.isprime(p.p or 2) for p in problems)


def test_the_catalogue_has_the_reference_numbers():
    reference = ROOT.parent / "shared" / "data" / "challenges.json"
    if not reference.exists():
        pytest.skip("needs the reference data beside the checkout")
    for entry in json.loads(reference.read_text()):
        assert ecdlp.load(entry["name"]) == ecdlp.load(entry | {"note": None})


@pytest.mark.parametrize("name", INSTANCES)
def test_instances_load_and_round_trip(name):
    problem = ecdlp.load(INSTANCES[name])
    assert problem.to_dict() == INSTANCES[name]
    assert curve_of(problem).multiply(problem.solution, problem.P) == problem.Q
    assert pickle.loads(pickle.dumps(problem)) == problem


def test_numbers_in_any_spelling():
    respelled = {
        "a": np.int64(0),
        "b": " 1 ",
        "Px": M41["Px"].upper(),
        "Py": int(M41["Py"], 16),
        "modulus": [0, "3", 41],
    }
    assert ecdlp.load(M41 | respelled | {"kind": "Binary"}) == ecdlp.load(M41)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_editors_save_them(encoding, tmp_path):
    file = tmp_path / "problem.json"
    file.write_text(json.dumps(M41, indent=1), encoding=encoding, newline="\r\n")
    assert ecdlp.load(file) == ecdlp.load(str(file)) == ecdlp.load(M41)


PRIME = INSTANCES["prime-32"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (M41 | {"Py": "0x1"}, "P is not on the curve"),
        (M41 | {"Qy": "0x1"}, "Q is not on the curve"),
        (M41 | {"Qx": 2**41}, "x of Q is not a field element"),
        (M41 | {"modulus": [41, 2, 0]}, "reducible"),
        (M41 | {"modulus": 41}, "list of exponents"),
        (M41 | {"modulus": [10**12, 1, 0], "m": None}, "degree"),
        (M41 | {"m": 43}, "degree 41"),
        (M41 | {"order": 12345}, "order is wrong"),
        (M41 | {"order": 0}, "order must be positive"),
        (M41 | {"order": "9" * 5000}, "too large"),
        (M41 | {"b": 0}, "singular"),
        (M41 | {"a": True}, "a must be an integer"),
        (M41 | {"a": 0.0}, "a must be an integer"),
        (M41 | {"Px": M41["Px"][2:]}, "Px must be an integer"),
        (M41 | {"kind": "ternary"}, "unknown kind"),
        ({key: value for key, value in M41.items() if key != "Qy"}, "'Qy' is missing"),
        (PRIME | {"p": 2**32 + 1}, "odd prime"),
        (PRIME | {"p": 0}, "odd prime"),
        ("ECC2K130", "did you mean ECC2K-130"),
        ("nul\0name", "unknown problem"),
        (130, "not int"),
        *((case["problem"], ".") for case in EDGE_CASES if case["expect"] == "bad input"),
    ],
)
def test_bad_problems(source, cause):
    with pytest.raises(ecdlp.InputError, match=cause) as caught:
        ecdlp.load(source)
    assert isinstance(caught.value, ValueError)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "line 1"),
        (b'{"kind": "binary",\n,}', "line 2"),
        (b'{"name": "\xff"}', "UTF-8"),
        (b"[{}, {}]", "a list of 2"),
        (b'{"a": 0, "a": 1}', "twice"),
        (b"[" * 100_000, "nested"),
        (b'{"a": ' + b"9" * 5000 + b"}", "too large"),
        (b" " * 2**21, "1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files(content, cause, tmp_path):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(ecdlp.InputError, match=rf"bad\.json.*{cause}"):
        ecdlp.load(tmp_path / "bad.json")
