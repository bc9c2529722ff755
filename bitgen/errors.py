"""Failures that are the user's to mend. Each message is one line that names the cause."""


class InputError(ValueError):
    """The input is malformed or contradicts itself."""


class Unavailable(RuntimeError):
    """The request is valid, but cannot run here. The message says what would mend that."""


def quote(value: object, limit: int = 60) -> str:
    """A user's value, fit for a one-line message."""
    if isinstance(value, int) and value.bit_length() > 3 * limit:
        return f"a {value.bit_length()}-bit number"
    text = " ".join(repr(value).split())
    return text if len(text) <= limit else text[: limit - 3] + "..."


def choose(option: str, value: object, choices: tuple[str, ...], planned: tuple[str, ...] = ()) -> str:
    """One of the choices, in any letter case."""
    name = str(value).strip().lower()
    if name in planned:
        raise Unavailable(f"the {option} {name} is not supported yet; use one of {', '.join(choices)}")
    if name not in choices:
        raise InputError(f"unknown {option} {quote(value)}; choose from {', '.join(choices)}")
    return name
