"""The public challenges, by name."""

import json
from functools import cache
from importlib import resources
from typing import Any


@cache
def entries() -> dict[str, dict[str, Any]]:
    """Keyed on the name in lower case."""
    text = resources.files("ecdlp").joinpath("challenges.json").read_text(encoding="utf-8")
    return {entry["name"].lower(): entry for entry in json.loads(text)}
