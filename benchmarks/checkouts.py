"""This checkout, and any other that `--beside` names. They take turns, so that noise falls on both."""

import sys
from contextlib import ExitStack, contextmanager

from tests.harness import GUNICORN, ROOT, Server

FOLDERS = {"this": ROOT}


def server_for(name):
    """Under the checkout's own environment, if it has one."""
    folder = FOLDERS[name]
    own = folder / ".venv" / "bin" / "python"
    python = own if name != "this" and own.exists() else sys.executable
    return Server([python, *GUNICORN[1:]], folder, PYTHONDONTWRITEBYTECODE=1)


@contextmanager
def servers():
    """A running server for each checkout, by name."""
    with ExitStack() as stack:
        yield {name: stack.enter_context(server_for(name)) for name in FOLDERS}


def in_turn(subjects, rounds, measure):
    """By name, what `measure(subject, round)` gave in each round. The order alternates."""
    results = {name: [] for name in subjects}
    for number in range(rounds):
        for name in list(subjects)[:: -1 if number % 2 else 1]:
            results[name].append(measure(subjects[name], number))
    return results
