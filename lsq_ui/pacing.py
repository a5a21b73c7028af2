"""Keeps one student's long computation from stalling the class.

A request first gets a short allowance. If that runs out the browser asks again, patiently: the work then
runs one job to a worker, gives way to ordinary requests, reports progress, and ends if the browser leaves.
"""

import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any

from lsq_core.checkpoints import watched_by

QUICK_SECONDS = 0.35
CLIENT_LEFT = "lsq.client_left"  # in a request's environ: an Event that our own servers set
_MOST_WAITING = 3  # each holds one of the worker's threads
_PAST_CEILING = (
    "That would take more than the server’s ceiling of {:g} seconds. "
    "Use fewer points, samples, optimizers or rows."
)


class TooSlow(Exception):
    """The allowance ran out. Unlike InputError this says nothing about the input, and is never remembered."""


class Pacer:
    def __init__(self, ceiling_seconds: float) -> None:
        self.ceiling_seconds = ceiling_seconds
        self._ordinary: set[int] = set()
        self._places = threading.Semaphore(_MOST_WAITING)
        self._runner = ThreadPoolExecutor(1)

    @contextmanager
    def allowance(self, seconds: float = QUICK_SECONDS) -> Iterator[None]:
        """Counted in this thread's own processor time, so that a busy server does not cut work short."""
        deadline = time.thread_time() + seconds

        def watch(share_done: float | None) -> None:
            if time.thread_time() > deadline:
                raise TooSlow

        self._ordinary.add(threading.get_ident())
        try:
            with watched_by(watch):
                yield
        finally:
            self._ordinary.discard(threading.get_ident())

    def patiently(self, work: Callable[[], dict[str, Any]]) -> Generator[dict[str, Any], None, None]:
        """Progress reports, then the result."""
        if not self._places.acquire(blocking=False):
            yield {"busy": True}
            return
        abandoned, share = threading.Event(), None

        def run() -> dict[str, Any]:
            deadline, rested = time.thread_time() + self.ceiling_seconds, time.monotonic()

            def watch(share_done: float | None) -> None:
                nonlocal share, rested
                share = share if share_done is None else share_done
                if abandoned.is_set() or time.thread_time() > deadline:
                    raise TooSlow
                # Wait for ordinary requests, but keep about a tenth of the time.
                if self._ordinary and time.monotonic() - rested > 0.003:
                    until = time.monotonic() + 0.05
                    while self._ordinary and time.monotonic() < until:
                        time.sleep(0.002)
                    rested = time.monotonic()

            with watched_by(watch):
                return work()

        job = self._runner.submit(run)
        try:
            while not wait([job], timeout=0.2).done:
                yield {"progress": share, "waiting": not job.running()}
            outcome = job.result()
        except TooSlow:
            outcome = {"refused": _PAST_CEILING.format(self.ceiling_seconds)}
        finally:
            abandoned.set()
            job.cancel()
            self._places.release()
        yield outcome  # only now, or a slow reader would keep its place
