"""The `ecdlp` command."""

import dataclasses
import json
import sys
from collections.abc import Callable, Sequence
from math import log2
from pathlib import Path
from random import Random
from typing import Any

import click

import ecdlp
from bitgen import commands
from bitgen.errors import InputError, quote
from bitgen.fields import MAX_DEGREE
from ecdlp import catalogue, planted
from ecdlp.benchmark import benchmark
from ecdlp.curves import Point
from ecdlp.experiments import experiment
from ecdlp.options import BACKENDS, ENGINES, check_options
from ecdlp.progress import describe_count, describe_rate, describe_time
from ecdlp.reading import read_integer
from ecdlp.results import DistinguishedPoint, Walks
from ecdlp.walking import WalkInterrupted

_Command = Callable[..., None]


def _count(text: str) -> int | float | str:
    """Lets 1e9 through as a number. The library checks everything else."""
    try:
        return float(text) if "e" in text.lower() and "x" not in text.lower() else text
    except ValueError:
        return text


_OPTIONS: dict[str, dict[str, Any]] = {
    "backend": {"default": "auto", "metavar": "NAME", "help": f"One of {', '.join(BACKENDS)}."},
    "engine": {"default": "auto", "metavar": "NAME", "help": f"One of {', '.join(ENGINES)}."},
    "threads": {"metavar": "N", "help": "By default, every core."},
    "rule": {"metavar": "RULE", "help": "The iteration function; by default frobenius:3-10."},
    "cutoff": {"metavar": "W", "help": "A point is distinguished when x has at most this weight."},
    "seconds": {"type": float, "help": "Stop after this long."},
    "iterations": {"type": _count, "metavar": "N", "help": "Stop after about this many steps."},
    "seed": {"metavar": "N", "help": "Makes the choice of walks repeatable."},
}


def _takes(*names: str) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        command = commands.json_option(command)
        for name in reversed(names):
            command = click.option(f"--{name}", **_OPTIONS[name])(command)
        return click.argument("problem")(command)

    return decorate


def _fields(result: Any) -> dict[str, Any]:
    fields = {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    return {name: str(value) if name == "rule" else value for name, value in fields.items()}


def _note(text: str) -> None:
    click.echo(text, err=True)


def _ran_on(result: Any) -> str:
    return f"{result.backend}, {result.threads} thread{'s' * (result.threads != 1)}"


def _point_json(point: Point) -> dict[str, str] | None:
    return {"x": hex(point[0]), "y": hex(point[1])} if point else None


def _point_text(point: Point) -> str:
    return f"{point[0]:#x},{point[1]:#x}" if point else "infinity"


@click.group("ecdlp", context_settings=commands.CONTEXT)
@click.version_option(package_name="bitgen")
def _ecdlp() -> None:
    """Solve elliptic-curve discrete logarithms. PROBLEM is a name from `ecdlp list`, or a JSON file."""


@_ecdlp.command("solve")
@_takes(*_OPTIONS)
def _solve(problem: str, as_json: bool, **options: Any) -> None:
    """Find k with [k]P = Q."""
    try:
        result = ecdlp.solve(problem, **options)
    except ecdlp.Unsolved as stop:
        if as_json:
            click.echo(json.dumps({"k": None, "iterations": stop.iterations, "seconds": stop.seconds}))
        raise
    if as_json:
        click.echo(json.dumps({"k": None} | _fields(result) | {"k": hex(result.k)}))
    else:
        click.echo(f"k = {result.k:#x}")
        _note(f"{result.iterations:,} iterations in {describe_time(result.seconds)} ({_ran_on(result)})")


@_ecdlp.command("walk")
@_takes(*_OPTIONS)
@click.option("--seeds", metavar="LIST", help="Walk these to their ends, as in 1,2,7 or 0:1000 (1000 left out).")
@click.option("--max-points", metavar="N", type=_count, help="Stop at this many points.")
def _walk(problem: str, as_json: bool, seeds: str | None, **options: Any) -> None:
    """Walk to distinguished points, and print seed, steps, x and y of each."""
    try:
        _print_walks(ecdlp.walk(problem, seeds=None if seeds is None else _seed_list(seeds), **options), as_json)
    except WalkInterrupted as interruption:
        _print_walks(interruption.result, as_json)
        raise


def _seed_list(text: str) -> Sequence[int]:
    if text.count(":") == 1 and "," not in text:
        first, end = (read_integer("a seed", part) for part in text.split(":"))
        if end < first:
            raise InputError(f"the range of seeds {quote(text)} runs backwards")
        return range(first, end)
    return [read_integer("a seed", part) for part in text.split(",")]


def _print_walks(result: Walks, as_json: bool) -> None:
    def entry(point: DistinguishedPoint) -> str:
        numbers = {"x": hex(point.x), "y": hex(point.y), "hash": hex(point.hash)}
        return json.dumps({"seed": point.seed, "steps": point.steps, **numbers})

    if as_json:
        # Written piece by piece: a million points as objects would take a gigabyte.
        summary = {name: value for name, value in _fields(result).items() if name != "points"}
        sys.stdout.write(json.dumps(summary).removesuffix("}") + ', "points": [')
        sys.stdout.writelines(", " * bool(i) + entry(point) for i, point in enumerate(result.points))
        sys.stdout.write("]}\n")
        return
    sys.stdout.writelines(f"{point.seed} {point.steps} {point.x:#x} {point.y:#x}\n" for point in result.points)
    sys.stdout.flush()
    _note(
        f"{len(result.points):,} points at cutoff {result.cutoff}, {result.abandoned:,} walks abandoned; "
        f"{result.iterations:,} iterations in {describe_time(result.seconds)}, "
        f"{describe_rate(result.iterations / result.seconds)} ({_ran_on(result)})"
        + ("; that is the limit on points, which --max-points sets" if result.stopped_by == "max_points" else "")
    )


@_ecdlp.command("advance")
@_takes("backend", "engine", "threads", "rule")
@click.argument("points", nargs=-1)
@click.option("--steps", metavar="N", type=_count, required=True)
def _advance(problem: str, points: tuple[str, ...], steps: int, as_json: bool, **options: Any) -> None:
    """Print points after exactly that many steps. Each is P, Q, infinity or x,y; by default P and Q."""
    loaded = ecdlp.load(problem)
    named: dict[str, Any] = {"p": loaded.P, "q": loaded.Q, "infinity": None}
    given = [named.get(text.lower(), text.split(",")) for text in points or ("P", "Q")]
    ends = ecdlp.advance(loaded, given, steps, **options)
    click.echo(json.dumps({"points": list(map(_point_json, ends))}) if as_json else "\n".join(map(_point_text, ends)))


@_ecdlp.command("start-point")
@_takes()
@click.argument("seed")
def _start_point(problem: str, seed: str, as_json: bool) -> None:
    """Print where the walk with this seed starts."""
    point = ecdlp.start_point(problem, read_integer("the seed", seed))
    click.echo(json.dumps({"point": _point_json(point)}) if as_json else _point_text(point))


@_ecdlp.command("load")
@_takes()
def _load(problem: str, as_json: bool) -> None:
    """Check a problem, and print it."""
    entries = ecdlp.load(problem).to_dict()
    if as_json:
        click.echo(json.dumps(entries))
    else:
        commands.print_table([(key, ascii(value).strip("'")) for key, value in entries.items()])


@_ecdlp.command("estimate")
@_takes("backend", "engine", "threads", "rule", "cutoff", "seed")
def _estimate(problem: str, as_json: bool, **options: Any) -> None:
    """Say how much work a solve is, and how long it would take here."""
    result = ecdlp.estimate(problem, **options)
    if as_json:
        click.echo(json.dumps(_fields(result)))
    else:
        rows = {
            "iterations": f"{describe_count(result.iterations)}, expected from theory",
            "rate": f"{describe_rate(result.rate)}, measured ({_ran_on(result)})",
            "time": describe_time(result.seconds),
        }
        commands.print_table(list(rows.items()))


@_ecdlp.command("bench")
@_takes("backend", "engine", "threads", "rule", "cutoff", "seconds")
@click.option("--basis", type=click.Choice(("normal", "polynomial"), case_sensitive=False), help="Of the kernel.")
def _bench(problem: str, basis: str | None, as_json: bool, **options: Any) -> None:
    """Measure the walk on one core and on all, for 10 seconds."""
    result = benchmark(ecdlp.load(problem), dataclasses.replace(check_options(**options), basis=basis))
    if as_json:
        click.echo(json.dumps(_fields(result)))
        return
    rows = {
        "kernel": f"{result.backend}, {result.basis} basis, {result.lanes:,} walks a thread, cutoff {result.cutoff}",
        "1 thread": describe_rate(result.rate_one_thread),
        f"{result.threads} threads": result.threads > 1
        and f"{describe_rate(result.rate)}, typically {result.scaling:.2f} times one",
        "logic limit": result.ceiling and f"{result.ceiling:.3g} bit operations a second on one core",
        "share of the limit": result.share_of_limit and f"{result.share_of_limit:.1%}",
        "peak memory": result.peak_memory_bytes and f"{result.peak_memory_bytes / 1e6:.0f} MB",
    }
    commands.print_table([row for row in rows.items() if row[1]])


@_ecdlp.command("experiment")
@_takes("backend", "engine", "threads", "rule", "cutoff", "seed")
@click.option("--count", type=click.IntRange(2), default=100, show_default=True, help="Problems to solve.")
def _experiment(problem: str, count: int, as_json: bool, **options: Any) -> None:
    """Solve freshly planted logarithms in the problem's group, and compare the mean work with theory."""
    result = experiment(ecdlp.load(problem), count, check_options(**options))
    if as_json:
        click.echo(json.dumps(_fields(result)))
        return
    rows = {
        "problems": f"{count:,} in {describe_time(result.seconds)} ({_ran_on(result)})",
        "walk": f"{result.rule}, cutoff {result.cutoff}",
        "mean work": f"{result.mean_iterations:,.0f} iterations",
        "theory": f"{result.expected_iterations:,.0f}, with a non-randomness factor of {result.non_randomness:.4f}",
        "ratio": "{:.3f}, and from {:.3f} to {:.3f} at 95% confidence".format(result.ratio, *result.ratio_interval),
    }
    commands.print_table(list(rows.items()))


@_ecdlp.command("list")
@commands.json_option
def _list(as_json: bool) -> None:
    """List the catalogue."""
    rows = []
    for entry in catalogue.entries().values():
        koblitz = entry["kind"] == "binary" and entry["a"] in ("0x0", "0x1") and entry["b"] == "0x1"
        rows.append(
            {
                "name": entry["name"],
                "kind": "koblitz" if koblitz else entry["kind"],
                "field_bits": entry.get("m") or int(entry["p"], 16).bit_length(),
                "order_bits": round(log2(int(entry["order"], 16)), 1),
                "solved": "solution" in entry,
                "supported": koblitz,
            }
        )
    if as_json:
        click.echo(json.dumps({"problems": rows}))
    else:
        cells = [[("no", "yes")[v] if isinstance(v, bool) else v for v in row.values()] for row in rows]
        commands.print_table([[title.replace("_", " ") for title in rows[0]], *cells])


@_ecdlp.command("generate")
@click.option("--bits", type=click.IntRange(2, MAX_DEGREE), help="The size of P's prime order.")
@click.option("--m", type=int, help="The field's degree; by default the least that has such a subgroup.")
@click.option("--a", type=click.IntRange(0, 1), help="The curve's coefficient a.")
@click.option("--seed", type=int, help="Makes the problem repeatable.")
@commands.output_option
@commands.json_option
def _generate(
    bits: int | None, m: int | None, a: int | None, seed: int | None, output: Path | None, as_json: bool
) -> None:
    """Make a Koblitz problem with a planted logarithm, as JSON."""
    text = json.dumps(planted.plant(bits, m, a, Random(seed)).to_dict()).replace(', "', ',\n "') + "\n"
    commands.write_output(output, text)
    if output and as_json and str(output) != "-":
        click.echo(text, nl=False)


def main(arguments: Sequence[str] | None = None) -> None:
    sys.exit(commands.run(_ecdlp, arguments, {ecdlp.Unsolved: 3, ecdlp.NoSolution: 4}))
