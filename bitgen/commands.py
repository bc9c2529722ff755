"""What the two commands share: a failure becomes one line on standard error and an exit status."""

import errno
import os
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from bitgen.errors import InputError, Unavailable, quote

_INTERRUPTED = 130
_BROKEN_PIPE = 141
_DEBUG_VARIABLE = "BITGEN_DEBUG"

CONTEXT = {"help_option_names": ["-h", "--help"], "max_content_width": 110}
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
output_option = click.option("-o", "--output", type=Path, metavar="PATH", help="The file to write; else stdout.")


def run(group: click.Group, arguments: Sequence[str] | None, statuses: Mapping[type[Exception], int]) -> int:
    def fail(message: str, status: int) -> int:
        click.echo(f"{group.name}: {' '.join(message.split())}", err=True)
        return status

    try:
        # Not group.main, which has exit statuses of its own for Ctrl-C and a closed pipe.
        with group.make_context(group.name, list(sys.argv[1:] if arguments is None else arguments)) as context:
            group.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        return fail(error.format_message(), 2)
    except (click.Abort, KeyboardInterrupt):
        return fail("interrupted", _INTERRUPTED)
    except BrokenPipeError:
        _drop_output()
        return _BROKEN_PIPE
    except Exception as error:
        if os.environ.get(_DEBUG_VARIABLE):
            raise
        for kind, status in ((InputError, 2), (Unavailable, 5), *statuses.items()):
            if isinstance(error, kind):
                return fail(str(error), status)
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            _drop_output()
            return fail("cannot write the output: the disk is full", 2)
        return fail(f"internal error: {error!r}; set {_DEBUG_VARIABLE}=1 for the traceback", 1)
    return 0


def _drop_output() -> None:
    """Python would flush standard output once more on exit, and fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def write_output(path: Path | None, text: str) -> None:
    """To standard output without a path. A file is replaced whole, or left as it was."""
    if path is None or str(path) == "-":
        click.echo(text, nl=False)
        return
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(text.encode())  # a pipe or a device
            return
        with tempfile.TemporaryDirectory(dir=path.resolve().parent) as staging:
            partial = Path(staging, "output")
            partial.write_bytes(text.encode())
            partial.replace(path.resolve())
    except OSError as error:
        raise InputError(f"cannot write {quote(str(path), 200)}: {error.strerror}") from None


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """Plain aligned columns, which stay whole in a pipe."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
