"""Hands the file named on the command line to one browser.

Behind a proxy every visitor comes from this computer, so where a request comes from proves nothing. The
proof is a secret in the fragment of an address, which reaches no log.
"""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lsq_core import InputError


class Handover:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.secret = secrets.token_urlsafe(24)
        self.fragment = f"#open={self.secret}"
        self.unclaimed = threading.Semaphore()


@contextmanager
def claim(handover: Handover | None, secret: str) -> Iterator[Path]:
    """The file's path. The secret is spent unless the block fails."""
    if not (
        handover
        and secrets.compare_digest(secret.encode(), handover.secret.encode())
        and handover.unclaimed.acquire(blocking=False)
    ):
        raise InputError(
            "The address from the command line opens its file only once, and this one no longer does. "
            "Use “Open your file…”."
        )
    try:
        yield handover.path
    except Exception as error:
        handover.unclaimed.release()
        if isinstance(error, OSError):
            raise InputError(f"{handover.path.name} cannot be opened: {error.strerror}.") from error
        raise
