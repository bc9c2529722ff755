"""Runs jobs on threads, within limits, and hands their records to the calling thread."""

from __future__ import annotations

import queue
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import TracebackType

import numpy as np

from ecdlp.engines.jobs import Engine, Job, Records, Totals, record_type

_POLL_SECONDS = 0.05
_BACKLOG_A_THREAD = 3


class Run:
    """A context manager. Iterating gives the records that have come in, or none, many times a second."""

    def __init__(
        self,
        engine: Engine,
        jobs: Sequence[Job],
        seconds: float | None = None,
        iterations: int | None = None,
        launch_iterations: int = 2**62,
    ) -> None:
        self.stopped_by: str | None = None
        self._engine = engine
        self._seconds_limit = seconds
        self._iterations_limit = iterations
        self._launch_iterations = launch_iterations
        self._totals = [Totals()] * len(jobs)
        self._rates = [0.0] * len(jobs)
        self._stop = threading.Event()
        self._failure: BaseException | None = None
        # Bounded, so that walkers wait for a slow reader instead of filling memory. None marks a thread's end.
        self._found: queue.Queue[Records | None] = queue.Queue(_BACKLOG_A_THREAD * len(jobs))
        self._threads = [threading.Thread(target=self._work, args=item, daemon=True) for item in enumerate(jobs)]
        self._running = 0
        self._began = time.perf_counter()
        self._ended: float | None = None
        self.unread = self._join([])  # what came in after the last read

    @property
    def iterations(self) -> int:
        return sum(totals.iterations for totals in self._totals)

    @property
    def started(self) -> int:
        return sum(totals.started for totals in self._totals)

    @property
    def seconds(self) -> float:
        return (self._ended or time.perf_counter()) - self._began

    @property
    def rate(self) -> float:
        """Iterations a second, leaving out each thread's first launch, which fills its lanes."""
        return sum(self._rates) or self.iterations / self.seconds

    def __enter__(self) -> Run:
        try:
            for thread in self._threads:
                thread.start()
                self._running += 1
        except BaseException:
            self.__exit__(None, None, None)
            raise
        return self

    def __iter__(self) -> Iterator[Records]:
        while self._running:
            yield self._join(self._take())
            if self._failure:
                raise self._failure

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._stop.set()
        late = []
        while self._running and (any(thread.is_alive() for thread in self._threads) or not self._found.empty()):
            late += self._take()
        self._ended = time.perf_counter()
        self.unread = self._join(late)

    def _take(self) -> list[Records]:
        taken = []
        with suppress(queue.Empty):
            taken.append(self._found.get(timeout=_POLL_SECONDS))
            while len(taken) < self._found.maxsize:
                taken.append(self._found.get_nowait())
        self._running -= sum(records is None for records in taken)
        return [records for records in taken if records is not None]

    def _join(self, parts: list[Records]) -> Records:
        return np.concatenate(parts) if parts else np.empty(0, record_type(self._engine.walk.m))

    def _work(self, number: int, job: Job) -> None:
        try:
            if not self._quota():
                return
            walker = self._engine.walker(job)
            warm: tuple[int, float] | None = None
            while (walker.totals.walking or walker.totals.started < len(job.starts)) and (quota := self._quota()):
                records = walker.run(quota)
                self._totals[number] = walker.totals
                if warm:
                    self._rates[number] = (walker.totals.iterations - warm[0]) / (self.seconds - warm[1])
                else:
                    warm = walker.totals.iterations, self.seconds
                if len(records):
                    self._found.put(records)
        except BaseException as failure:
            self._failure = failure
        finally:
            self._found.put(None)

    def _quota(self) -> int:
        """The iterations that one thread may make next; 0 to stop."""
        if self._stop.is_set():
            return 0
        if self._seconds_limit is not None and self.seconds >= self._seconds_limit:
            self.stopped_by = "seconds"
            return 0
        if self._iterations_limit is None:
            return self._launch_iterations
        # At a high cutoff, walks end where they start and make no steps.
        remaining = self._iterations_limit - max(self.iterations, self.started)
        if remaining <= 0:
            self.stopped_by = "iterations"
            return 0
        return min(self._launch_iterations, 1 + remaining // (2 * len(self._threads)))
