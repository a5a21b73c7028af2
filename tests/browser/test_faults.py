"""What the page does when the server, the network or the store lets it down."""

import http.client
import random
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
from playwright.sync_api import expect

from tests.browser.conftest import CALLBACK, forgive_network_errors
from tests.harness import Server, redis_server

FILE = "a,b\n1,3\n2,5\n4,9\n"
HEAVY = "?step=grid&truth=decay&model=decay&others=hold&n=1900"


def open_in_learn(user):
    user.upload(FILE)
    user.reads("3 rows used")
    expect(user("#table-grid .ag-cell").first).to_be_visible()
    user.press("Learn")
    user.reads("b = 1.0000000 + 2.0000000 a")


def test_a_restart_is_announced_and_survived(visit):
    with Server() as server:
        user = visit(url=server.url).settle()
        open_in_learn(user)
        server.stop()
        user.press("Swap x and y")
        user.reads("not answering", "#status")
        expect(user("body")).to_have_attribute("data-stale", "")
        server.start()
        user.reads("a = −0.50000000 + 0.50000000 b")
        expect(user("body")).not_to_have_attribute("data-stale", "")
    forgive_network_errors(user)


def test_long_work_shows_a_coarse_picture_and_can_be_cancelled_or_lose_its_worker(visit):
    with Server() as server:
        user = visit(HEAVY, url=server.url)
        user.type("points", "1000")
        user.reads("Coarse cell")
        user.press("Cancel")
        user.reads("Cancelled", "#status")
        user.type("points", "600")
        user.reads("Working", "#status")
        for worker in psutil.Process(server.process.pid).children():
            worker.kill()
        expect(user("#notice")).to_contain_text("360,000 cells", timeout=60_000)
    forgive_network_errors(user)


def test_delayed_replies_never_leave_an_old_result(visit):
    user, delays = visit(), iter([600, 0, 300, 0])

    def delay(route):
        response = route.fetch()
        user.page.wait_for_timeout(next(delays, 0))
        route.fulfill(response=response)

    user.page.route(CALLBACK, delay)
    for slope in ("6", "7", "8", "13"):
        user.type("slope", slope)
    user.reads("y = 32.096061 + 12.511143 x")
    user.page.wait_for_timeout(1_000)
    user.reads("y = 32.096061 + 12.511143 x")
    expect(user.box("slope")).to_have_value("13")


def test_replicas_share_redis_and_outlast_its_absence(visit):
    with redis_server() as redis:
        address = f"redis://127.0.0.1:{redis.port}"
        with Server(LSQ_REDIS_URL=address) as first, Server(LSQ_REDIS_URL=address) as second:
            user, elsewhere = visit(url=first.url), second.url + "_dash-update-component"
            open_in_learn(user)
            user.page.route(
                CALLBACK,
                lambda route: route.fulfill(response=route.fetch(url=elsewhere)),
            )
            user.press("Swap x and y")
            user.reads("a = −0.50000000 + 0.50000000 b")
            redis.stop()
            user.press("Solve")
            user.reads("cannot reach its store")
            redis.start()
            user.reads("lost this file")  # this Redis keeps nothing across a restart
            user.upload(FILE)
            user.reads("a = −0.5000 + 0.5000 b")
            assert "Traceback" not in first.log + second.log
            user.page.close()


def test_a_full_store_refuses_and_keeps_what_is_on_screen(visit):
    with Server(LSQ_STORE_MB=0.2) as server:
        user = visit(url=server.url)
        user.upload(FILE)
        user.reads("3 rows used")
        user.upload("a,b\n" + "1.5,2.5\n2,7\n" * 10_000)
        user.reads("no room", "#status")
        user.press("Learn")
        user.reads("b = 1.0000000 + 2.0000000 a")
    forgive_network_errors(user)


class Proxy(BaseHTTPRequestHandler):
    """Serves a course page, and passes /course/lsq/ on."""

    def relay(self):
        if self.path.startswith("/course/lsq/"):
            upstream = http.client.HTTPConnection("127.0.0.1", self.server.upstream)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            upstream.request(self.command, self.path, body, dict(self.headers))
            answer = upstream.getresponse()
            status, headers, body = answer.status, answer.getheaders(), answer.read()
        else:
            frame = f"http://127.0.0.1:{self.server.upstream}/course/lsq/"
            status, headers, body = (
                200,
                [],
                f"<!doctype html><iframe src='{frame}' width=1100 height=700>".encode(),
            )
        self.send_response(status)
        for name, value in headers:
            if name not in ("Transfer-Encoding", "Connection"):
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = relay


def test_under_a_prefix_behind_a_proxy_and_embedded(visit):
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        origin = f"http://127.0.0.1:{proxy.server_port}"
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        with Server(LSQ_URL_PREFIX="/course/lsq", LSQ_EMBED_ORIGINS=origin) as server:
            proxy.upstream = server.port
            user = visit(url=f"{origin}/course/lsq/").settle()
            open_in_learn(user)
            assert all(
                url.startswith(f"{origin}/course/lsq/") for url in user.requests if url.startswith("http")
            )
            user.page.goto(origin)
            expect(user.page.frame_locator("iframe").locator("#result")).to_contain_text("9.511")
            user.page.close()
        proxy.shutdown()


def test_a_random_walk_with_the_mouse(visit, site):
    user, dice = visit(), random.Random(7)
    things = "nav button, aside :is(button:enabled, input[type=range], summary), .stage, main button"
    user.page.on("filechooser", lambda chooser: None)
    for _ in range(150):
        boxes = user.page.evaluate(
            """things => [...document.querySelectorAll(things)]
                .filter(e => e.checkVisibility())
                .map(e => e.getBoundingClientRect().toJSON()).filter(box => box.bottom < 720)""",
            things,
        )
        if dice.random() < 0.15:
            expect(user("[data-dash-is-loading]")).to_have_count(0)  # a reply may take a menu away
            menu = dice.choice(user("aside select:visible").all())
            menu.select_option(index=dice.randrange(menu.locator("option").count()))
            user.page.wait_for_timeout(400)
        box = dice.choice(boxes)
        start, end = (
            [box["x"] + box["width"] * dice.random(), box["y"] + box["height"] * dice.uniform(0.2, 0.8)]
            for _ in "ab"
        )
        user.drag(start, end, steps=2)
        user.page.wait_for_timeout(dice.choice([0, 40, 120]))
    user.page.keyboard.press("Escape")
    expect(user("body")).not_to_have_attribute("data-stale", "")
    assert not re.search(r"\b(NaN|undefined|null)\b(?! or| at| wh)", user("main").inner_text())
    assert "Traceback" not in site.log
