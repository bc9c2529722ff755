"""The `bitgen` command."""

import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from bitgen import commands, committed, generate
from bitgen.errors import InputError, Unavailable
from bitgen.fields import parse_field
from bitgen.operations import find_operation, operation_names
from bitgen.request import BASES, DEFAULT_BATCH, Request
from bitgen.targets import TARGETS, find_target


class _OperationsInHelp(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Operations"):
            formatter.write_text(", ".join(operation_names()))


def _request_options(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.option("--field", metavar="F", help="A degree, exponents such as 7,1,0, or x^7+x+1."),
        click.option("--size", type=int, metavar="N", help="Bits, for polymul, weight and below."),
        click.option("--target", metavar="T", help=f"One of {', '.join(TARGETS)}."),
        click.option("--gates", type=click.IntRange(2, 3), help="Inputs of a gate; by default the target's."),
        click.option("--basis", type=click.Choice(BASES, case_sensitive=False), help="Default: polynomial."),
        click.option("--engine", type=click.Choice(("auto", "bitsliced", "packed"), case_sensitive=False)),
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
        target=None if target is None else find_target(target),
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
    """Write operations as one C file. With no arguments, rewrite generated/ in a checkout."""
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


def main(arguments: Sequence[str] | None = None) -> None:
    sys.exit(commands.run(_bitgen, arguments, {}))
