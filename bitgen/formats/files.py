"""Reads a circuit file of either format, and writes any."""

import codecs
from pathlib import Path

from bitgen.emit.c import identifier
from bitgen.errors import InputError, quote
from bitgen.formats import blif, bristol, netlist, slp
from bitgen.ir.circuit import Circuit
from bitgen.passes.simplify import flatten, remove_dead

_MAX_BYTES = 64 * 2**20
_WRITERS = {"blif": blif.write, "slp": slp.write, "bristol": bristol.write}


def read_circuit(path: Path) -> Circuit:
    """The contents tell the format: Bristol Fashion starts with a number."""
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
        if len(content) > _MAX_BYTES:
            raise InputError("the file is over 64 MB, which is the limit")
        wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = content.decode("utf-16" if wide else "utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
        first = next(netlist.lines(text), None)
        if first is None:
            raise InputError("line 1: the file holds no circuit")
        if first.words[0].startswith("."):
            raise first.error("BLIF can be written but not read; use NIST SLP or Bristol Fashion")
        return (bristol.read if first.words[0][0].isdigit() else slp.read)(text, identifier(path.stem))
    except OSError as error:
        raise InputError(f"cannot read {quote(str(path), 200)}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{quote(str(path), 200)}: {error}") from None


def as_written(circuit: Circuit, file_format: str) -> Circuit:
    """The circuit without calls, in the gates that the format has."""
    netlist.check_size(circuit.gate_count)
    return remove_dead(flatten(circuit)) if file_format == "blif" else netlist.to_and_xor_not(circuit)


def write_circuit(circuit: Circuit, file_format: str, heading: list[str]) -> str:
    """For a circuit from `as_written`."""
    return _WRITERS[file_format](circuit, heading)
