"""The progress bar on standard error, and large figures in words."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from math import log2

_QUIET_SECONDS = 0.3  # shorter work shows nothing
_UNITS = ((365.25 * 86400, "years"), (86400, "days"), (3600, "hours"), (60, "minutes"))


def describe_time(seconds: float) -> str:
    for length, unit in _UNITS:
        if seconds >= 2 * length:
            return f"{_round(seconds / length)} {unit}"
    return f"{_round(seconds)} s"


def describe_count(count: float) -> str:
    return f"{count:,.0f}" if count < 1e6 else f"2^{log2(count):.1f} ({count:.2e})"


def describe_rate(rate: float) -> str:
    return f"{rate / 1e6:,.1f} M/s" if rate >= 1e6 else f"{rate:,.0f}/s"


def _round(number: float) -> str:
    return f"{number:,.0f}" if 10 <= number < 1e9 else f"{number:.2g}"


def _wanted(progress: bool | None) -> bool:
    return (sys.stderr is not None and sys.stderr.isatty()) if progress is None else progress


@contextmanager
def announce(activity: str, progress: bool | None) -> Iterator[None]:
    """A spinner, for work of unknown length."""
    if not _wanted(progress):
        yield
        return
    from rich.console import Console

    with Console(stderr=True).status(activity):
        yield


@contextmanager
def progress_bar(activity: str, progress: bool | None) -> Iterator[Callable[[float, float], None]]:
    """Gives a function to call with the share of the expected work that is done, and iterations a second."""
    if not _wanted(progress):
        yield lambda share, rate: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    columns = (activity, BarColumn(20), "{task.fields[text]}")
    bar = Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4, redirect_stdout=False)
    task = bar.add_task(activity, total=1, text="")
    began = time.perf_counter()

    def update(share: float, rate: float) -> None:
        elapsed = time.perf_counter() - began
        if elapsed < _QUIET_SECONDS or not share:
            return
        text = f"{share:.0%}  {describe_rate(rate)}  {describe_time(elapsed)} of about {describe_time(elapsed / share)}"
        bar.update(task, completed=min(share, 0.999), text=text)
        if not bar.live.is_started:
            shown.enter_context(bar)

    with ExitStack() as shown:
        yield update
