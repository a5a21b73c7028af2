"""Ordinary actions beside clients that have stalled, and in a crowd, under both commands."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import numpy as np

from benchmarks.load import STEPS, Client
from tests.harness import GUNICORN, LAPTOP, STALLS, Server, laptop_after, stall

FEW_FILES = "import resource as r; r.setrlimit(r.RLIMIT_NOFILE, (256, r.getrlimit(r.RLIMIT_NOFILE)[1]))"


def _milliseconds(client, number):
    began = time.perf_counter()
    client.ask("/view", {"link": f"?step={STEPS[number % len(STEPS)]}&seed={number}"})
    return 1000 * (time.perf_counter() - began)


def _summary(times):
    median, most = np.percentile(times, [50, 95])
    return f"median {median:.0f} ms, 95% within {most:.0f} ms, slowest {max(times):.0f} ms"


def _beside_stalled(server, kind):
    with ExitStack() as stalled:
        for _ in range(100):
            stalled.enter_context(stall(server, kind))
        time.sleep(1)
        return [_milliseconds(Client(server), number) for number in range(60)]


def _student(server, number, begin, students, actions):
    """Holds six connections, as a browser does, and acts on the next of them every two seconds."""
    with ExitStack() as held:
        clients = [Client(server) for _ in range(6)]
        for client in clients:
            held.enter_context(closing(client.connection))
        times = []
        for action in range(actions):
            time.sleep(max(begin + 2 * (action + number / students) - time.monotonic(), 0))
            times.append(_milliseconds(clients[action % len(clients)], number))
        return times


def stalls(students=200, actions=10):
    """ordinary actions beside 100 stalled clients; 200 students under a limit of 256 open files"""
    for name, command in {"lsq-explorer": LAPTOP, "gunicorn": GUNICORN}.items():
        with Server(command) as server:
            for kind in STALLS:
                yield f"{name}, {kind}: {_summary(_beside_stalled(server, kind))}"
    with laptop_after(FEW_FILES) as server, ThreadPoolExecutor(students) as pool:
        begin = time.monotonic() + 1
        times = pool.map(lambda number: _student(server, number, begin, students, actions), range(students))
        yield f"{students} students: {_summary(np.concatenate(list(times)))}"
