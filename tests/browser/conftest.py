"""Chromium against gunicorn with two workers. A console error or a request to another host fails any test."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.harness import Server, launch_chromium, unavailable

expect.set_options(timeout=15_000)
CALLBACK = "**/_dash-update-component*"
COUNT_DRAWINGS = "window.drawn = 0; document.addEventListener('lsq:drawn', () => window.drawn++)"
UNFOLD = """all => all.forEach(each => {
    each.closest('details:not([open])')?.querySelector('summary').click();
    if (each.closest('.tools')) document.querySelector('#menu-button[aria-expanded=false]')?.click();
})"""


class Visitor:
    def __init__(self, context, url):
        self.url, self.page, self.errors, self.requests = url, context.new_page(), [], []
        self.page.add_init_script(COUNT_DRAWINGS)
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("request", lambda request: self.requests.append(request.url))

    def __call__(self, selector):
        return self.page.locator(selector)

    def open(self, link=""):
        self.page.goto("about:blank")
        self.page.goto(link if link.startswith("http") else self.url + link)
        self("[data-control=data]").wait_for()
        return self

    def settle(self):
        """Waits until Plotly has taken over every plot."""
        self.page.wait_for_timeout(100)
        self.page.wait_for_function("() => !document.querySelector('.plot:not(.settled)')")
        return self

    def press(self, name):
        buttons = self.page.get_by_role("button", name=name, exact=True, include_hidden=True)
        self.reach(buttons).click()

    def reach(self, wanted):
        """The first of these that is in sight, after opening the fold or the menu that it is in."""
        wanted = self(wanted) if isinstance(wanted, str) else wanted
        wanted.first.wait_for(state="attached")
        if not wanted.filter(visible=True).count():
            wanted.evaluate_all(UNFOLD)
        return wanted.filter(visible=True).first

    def pick(self, label):
        self.reach(self("aside button").get_by_text(label, exact=True)).click()

    def choose(self, control, label):
        self.reach(f"#{control}-menu").select_option(label=label)

    def box(self, control, index=0):
        self.reach(f"[data-control={control}]")
        return self(f"[data-control={control}] input[type=text]").nth(index)

    def type(self, control, text, index=0):
        self.box(control, index).fill(text)
        self.box(control, index).press("Enter")

    def upload(self, content, name="data.csv"):
        with self.page.expect_file_chooser() as chooser:
            self.reach("[data-command=choose-file]").click()
        chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content.encode()})

    def reads(self, text, selector="#result"):
        expect(self(selector)).to_contain_text(text)

    def pixel(self, plot, x, y):
        """Where Plotly itself puts these data coordinates, which gestures must agree with."""
        self.settle()
        script = """(graph, [x, y]) => {
            const { xaxis, yaxis } = graph._fullLayout, box = graph.getBoundingClientRect();
            return [box.left + xaxis._offset + xaxis.l2p(x), box.top + yaxis._offset + yaxis.l2p(y)];
        }"""
        return self(f"#{plot} .js-plotly-plot").evaluate(script, [x, y])

    def traces(self, plot):
        self.settle()
        return self(f"#{plot} .js-plotly-plot").evaluate(
            "graph => graph.data.map(({ z, customdata, ...rest }) => rest)"
        )

    def drag(self, start, end, steps=8, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=steps)
        if release:
            self.page.mouse.up()

    @property
    def drawn(self):
        return self.page.evaluate("drawn")


def forgive_network_errors(user):
    user.page.close()  # or more could arrive
    expected = ("Failed to load resource", "Callback error updating", "the server did not respond")
    user.errors[:] = [error for error in user.errors if not any(text in error for text in expected)]


@pytest.fixture(scope="session")
def site():
    with Server() as server:
        yield server
        assert "Traceback" not in server.log


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        if browser is None:
            unavailable("Chromium")
        yield browser


@pytest.fixture
def visit(chromium, site):
    contexts, visitors = [], []

    def arrive(link="", url=site.url, width=1280, height=720, **options):
        contexts.append(chromium.new_context(viewport={"width": width, "height": height}, **options))
        visitors.append(Visitor(contexts[-1], url))
        return visitors[-1].open(link)

    yield arrive
    for context in contexts:
        context.close()
    for visitor in visitors:
        assert visitor.errors == []
        assert all(url.startswith(("http://127.0.0.1:", "blob:", "data:")) for url in visitor.requests)
