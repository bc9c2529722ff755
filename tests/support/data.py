"""Problems and walk vectors from PARI/GP and an independent implementation of the walk."""

import json
from pathlib import Path


def _read(name):
    return json.loads((Path(__file__).parent.parent / "data" / name).read_text())


INSTANCES = {entry["name"]: entry for entry in _read("instances.json")}
WALK_VECTORS = _read("walk-vectors.json")
GENERAL_VECTORS = _read("walk-vectors-general.json")
EDGE_CASES = _read("edge-cases.json")
M23, M41 = INSTANCES["koblitz-m23-a0"], INSTANCES["koblitz-m41-a0"]


def problem_named(name):
    return INSTANCES.get(name, name)


def solution(entry):
    return int(entry["solution"], 16)
