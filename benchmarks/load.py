"""Against gunicorn with two workers. The load comes from this process, and shares the cores."""

import gzip
import http.client
import itertools
import random
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import orjson
import psutil

from benchmarks.checkouts import FOLDERS, server_for
from benchmarks.peers import plain_dash
from tests.dash_page import DashPage
from tests.harness import Server

STEPS = ["guess", "grid", "optimize", "solve", "uncertainty", "check"]
HEAVIEST = "?step=grid&truth=decay&model=decay&others=hold&n=2000&points=1000"


class Client:
    def __init__(self, server):
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)

    def send(self, path, body, **headers):
        body = body if isinstance(body, bytes) else orjson.dumps(body)
        headers = {"Content-Type": "application/json", "Accept-Encoding": "gzip"} | headers
        self.connection.request("POST", path, body, headers)
        response = self.connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}")
        return response

    def ask(self, path, body, **headers):
        return _content(self.send(path, body, **headers))

    def get(self, path):
        self.connection.request("GET", path)
        return _content(self.connection.getresponse())


def _content(response):
    content = response.read()
    return orjson.loads(gzip.decompress(content) if response.getheader("Content-Encoding") else content)


def _settled_lane(client):
    """The function that asks a question as that checkout's page does: by its callback, or else by /view."""
    page = DashPage(client.get, client.ask)
    if not page.callback:
        return lambda question: client.ask("/view", question)
    return lambda question: page.fire("gesture", "data", question["edits"], question)


def _our_tick(client, slope, link="?step=grid"):
    return client.send("/view", {"link": link, "edits": [["slope", [str(slope)]]], "moving": True}).read()


def _plain_tick(client, slope):
    plots = ["scatter", "surface", "profile0", "profile1"]
    body = {
        "output": f"..{'...'.join(f'{name}.figure' for name in plots)}..",
        "outputs": [{"id": name, "property": "figure"} for name in plots],
        "inputs": [{"id": "slope", "property": "value", "value": slope}],
        "changedPropIds": ["slope.value"],
    }
    return client.send("/_dash-update-component", body).read()


def _rate(server, tick, seconds=6):
    def keep_asking(end):
        client = Client(server)
        return sum(
            1
            for _ in itertools.takewhile(
                lambda _: tick(client, random.uniform(6, 14)) and time.monotonic() < end, itertools.count()
            )
        )

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(keep_asking, [time.monotonic() + 3] * 8))
        return sum(pool.map(keep_asking, [time.monotonic() + seconds] * 8)) / seconds


def ticks():
    """slider ticks: the size of a reply, and how many are served a second"""
    with Server() as ours:
        for rows in (30, 2_000):
            sizes = [len(_our_tick(Client(ours), 11, f"?step={step}&n={rows}")) / 1000 for step in STEPS]
            yield f"kB gzipped, n = {rows}: " + ", ".join(
                f"{step} {size:.1f}" for step, size in zip(STEPS, sizes, strict=True)
            )
        our_rate = _rate(ours, _our_tick)
    with plain_dash() as peer:
        peer_rate = _rate(peer, _plain_tick)
    yield f"{our_rate:.0f} a second; plain Dash {peer_rate:.1f}; {our_rate / peer_rate:.1f}×"


def _student(server, number, begin, seconds):
    """Returns each action's time. Every reply must show this student's own data."""
    dice, client = random.Random(number), Client(server)
    question, mark, times = {"link": f"?seed={number}"}, f"seed={number}", []
    offset, ask = dice.random(), _settled_lane(client)
    for second in range(seconds):
        time.sleep(max(begin + offset + second - time.monotonic(), 0))
        began = time.monotonic()
        edit = dice.choice(
            [
                ["step", [dice.choice(STEPS)]],
                ["slope", [f"{dice.uniform(6, 14):.2f}"]],
                ["noise", [str(dice.randint(5, 40))]],
            ]
        )
        if number % 10 == 0 and second == number // 10:
            mark = f"student{number}y"
            rows = "".join(f"{x},{2 * x + dice.gauss(0, 9):.3f}\n" for x in range(500))
            receipt = client.ask("/upload/new", f"x,{mark}\n{rows}".encode(), **{"X-File-Name": "lab.csv"})
            question["upload"], edit = receipt["key"], ["data", ["upload"]]
        reply = ask(question | {"edits": [edit]})
        times.append(time.monotonic() - began)
        shown = reply["areas"]["data"]["plots"][0]["y"]["title"]
        assert (shown == mark) if "upload" in question else (shown == "y" and mark in reply["link"])
        question |= {"link": reply["link"], "frames": reply["frames"]}
    return times


def _heavy_student(server, number, end):
    """Asks for the heaviest surface over and over. Returns how many arrived."""
    for finished in itertools.count():
        client = Client(server)
        for line in client.send("/view/patiently", {"link": f"{HEAVIEST}&seed={100 * number + finished}"}):
            assert b'"refused"' not in line[:20]
            if time.monotonic() > end:
                client.connection.close()
                return finished
    return None


def _one_class(server, students, seconds):
    with ThreadPoolExecutor(students + 2) as pool:
        begin = time.monotonic() + 5
        heavy = [pool.submit(_heavy_student, server, number, begin + seconds) for number in (1, 2)]
        ordinary = [
            pool.submit(_student, server, number, begin, seconds) for number in range(10, students + 10)
        ]
        errors = [job.exception() for job in ordinary + heavy if job.exception()]
    times = 1000 * np.concatenate([job.result() for job in ordinary if not job.exception()])
    median, most = np.percentile(times, [50, 95])
    return (
        f"{len(times):,} actions, {len(errors)} errors {errors[:2]}; median {median:.0f} ms, "
        f"95% within {most:.0f} ms; {sum(job.result() for job in heavy)} heavy surfaces finished"
    )


def whole_class(students=200, seconds=60):
    """200 students act once a second for a minute; 20 upload, and two more want the heaviest surface"""
    for name in FOLDERS:
        with server_for(name) as server:
            yield f"{name}: {_one_class(server, students, seconds)}"


def worker_megabytes(server):
    return [worker.memory_info().rss / 1e6 for worker in psutil.Process(server.process.pid).children()]


def memory():
    """one worker's resident memory over 10,000 ticks, every tenth one a release"""
    with Server(WEB_CONCURRENCY=1) as server:
        client, readings = Client(server), []
        for tick in range(1, 10_001):
            edits = [["slope", [str(6 + tick / 1250)]]]
            client.send(
                "/view", {"link": f"?step={STEPS[tick // 10 % 6]}", "edits": edits, "moving": bool(tick % 10)}
            ).read()
            if tick % 2_000 == 0:
                readings += worker_megabytes(server)
        yield "MB after each 2,000: " + ", ".join(f"{reading:.0f}" for reading in readings)
