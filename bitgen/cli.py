"""The `bitgen` command."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import astuple, replace
from itertools import chain
from pathlib import Path
from typing import Any

import click

from bitgen import commands, committed, generate
from bitgen.errors import InputError, Unavailable
from bitgen.fields import parse_field
from bitgen.formats.files import read_circuit
from bitgen.ir.circuit import Circuit
from bitgen.operations import Design, Piece, find_operation, operation_names
from bitgen.proof.check import check
from bitgen.request import BASES, DEFAULT_BATCH, Request
from bitgen.targets import FORMATS, TARGETS, check_target


class _OperationsInHelp(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Operations"):
            formatter.write_text(", ".join(operation_names()) + "; or the path of a NIST SLP or Bristol Fashion file")


def _request_options(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.option("--field", metavar="F", help="A degree, exponents such as 7,1,0, or x^7+x+1."),
        click.option("--size", type=int, metavar="N", help="Bits, for polymul, weight and below."),
        click.option("--target", metavar="T", help=f"One of {', '.join((*TARGETS, *FORMATS))}."),
        click.option("--gates", type=click.IntRange(2, 3), help="Inputs of a gate; by default the target's."),
        click.option("--basis", type=click.Choice(BASES, case_sensitive=False), help="Default: polynomial."),
        click.option("--engine", type=click.Choice(("auto", "bitsliced", "packed"), case_sensitive=False)),
        click.option("--word", type=int, metavar="32|64", help="Bits of a word, for --target c (64)."),
        click.option("--batch", type=click.IntRange(1), help=f"Steps that share an inversion ({DEFAULT_BATCH})."),
        click.option("--power", type=click.IntRange(0, 10**6), help="Squarings, for msquare and msquare_if (1)."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def _request(field: str | None, target: str | None, engine: str | None, **others: Any) -> Request:
    if engine == "packed":
        raise Unavailable("the engine packed is not supported yet; use bitsliced")
    return Request(
        field=None if field is None else parse_field(field),
        target=None if target is None else check_target(target),
        **{name: value for name, value in others.items() if value is not None},
    )


@click.group("bitgen", context_settings=commands.CONTEXT)
@click.version_option(package_name="bitgen")
def _bitgen() -> None:
    """Generate bitsliced arithmetic for binary fields."""


@_bitgen.command("emit", cls=_OperationsInHelp)
@click.argument("operations", nargs=-1, metavar="[OP]...")
@_request_options
@click.option("--prefix", help="Starts every C name; by default gf131 for GF(2^131).")
@commands.output_option
def _emit(operations: tuple[str, ...], prefix: str | None, output: Path | None, **options: Any) -> None:
    """Write operations as one file. With no arguments, rewrite generated/ in a checkout."""
    if operations:
        found = {name: find_operation(name) for name in operations}
        request = _request(**options)
        designs = {name: operation(request) for name, operation in found.items()}
        commands.write_output(output, generate.source(designs, request, prefix, bool(output and output.suffix == ".h")))
    elif any(value is not None for value in (prefix, output, *options.values())):
        raise InputError(f"name an operation: {', '.join(operation_names())}")
    else:
        folder = committed.find_checkout() / "generated"
        for path, text in committed.generated_files():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            commands.write_output(folder / path, text)
            click.echo(folder / path)


@_bitgen.command("stats", cls=_OperationsInHelp)
@click.argument("operation", metavar="OP")
@_request_options
@commands.json_option
def _stats(operation: str, as_json: bool, **options: Any) -> None:
    """Count an operation's gates, and with a target its loads, stores and modelled cycles."""
    design = find_operation(operation)
    request = _request(**options)
    counts = generate.statistics(design(request), request)
    if as_json:
        click.echo(json.dumps({"operation": operation, "target": options["target"], **counts}))
    else:
        labels = {name: "cycles (modelled)" if name == "cycles" else name.replace("_", " ") for name in counts}
        commands.print_table([(labels[name], f"{n:,}") for name, n in counts.items() if n is not None])


@_bitgen.command("verify", cls=_OperationsInHelp)
@click.argument("operation", metavar="OP")
@_request_options
@click.option("--circuit", type=Path, metavar="FILE", help="Check this SLP or Bristol file in place of our circuit.")
@commands.json_option
def _verify(operation: str, circuit: Path | None, as_json: bool, **options: Any) -> None:
    """Compare a circuit with its specification. A difference gives exit status 1."""
    find, request = find_operation(operation), _request(**options)
    theirs = circuit and read_circuit(circuit)
    design = find(request)
    pieces = [_in_place_of(design, theirs)] if theirs else generate.final_pieces(design, request)
    verdicts = [check(piece.circuit, piece.specification) for piece in pieces]
    mismatch = next((verdict.mismatch for verdict in verdicts if verdict.mismatch), None)
    if as_json:
        proved = not mismatch and all(verdict.method != "random" for verdict in verdicts)
        checks = [{"method": verdict.method, "cases": verdict.cases} for verdict in verdicts]
        click.echo(json.dumps({"operation": operation, "ok": not mismatch, "proved": proved, "checks": checks}))
    if mismatch:
        inputs, expected, found = (", ".join(map(hex, case)) for case in astuple(mismatch))
        raise _WrongCircuit(f"the circuit is wrong: for {inputs} it gives {found}, not {expected}")
    for piece, verdict in zip(pieces, verdicts, strict=True) if not as_json else ():
        name = piece.circuit.name if len(pieces) > 1 else operation
        outcome = "passed, not proved" if verdict.method == "random" else "proved"
        click.echo(f"{name}: {outcome} ({verdict.method}, {verdict.cases:,} cases, {piece.circuit.gate_count:,} gates)")


class _WrongCircuit(Exception):
    pass


def _in_place_of(design: Design, theirs: Circuit) -> Piece:
    """Bits are matched in order, however the file groups them."""
    piece = design.whole() if design.whole else design.pieces[0]
    sizes = [(len(circuit.input_wires), len(circuit.results)) for circuit in (theirs, piece.circuit)]
    if sizes[0] != sizes[1]:
        raise InputError("the file has {} inputs and {} outputs, and the operation {} and {}".format(*chain(*sizes)))
    return piece._replace(circuit=replace(theirs, inputs=piece.circuit.inputs, outputs=piece.circuit.outputs))


def main(arguments: Sequence[str] | None = None) -> None:
    sys.exit(commands.run(_bitgen, arguments, {_WrongCircuit: 1}))
