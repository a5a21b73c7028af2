"""Through the page, in Chromium at 1280×720."""

import statistics
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

import lsq_core as lsq
from benchmarks.checkouts import in_turn, servers
from benchmarks.load import STEPS
from benchmarks.peers import plain_dash, shiny
from tests.harness import Server, launch_chromium

# Each page's way to move its slider, and to call `done` in the frame that shows all its plots.
OURS = {
    "painted": "done => document.addEventListener('lsq:drawn', done, { once: true })",
    "move": """value => {
        const slider = document.getElementById('slope');
        Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(slider, value);
        slider.dispatchEvent(new Event('input', { bubbles: true }));
    }""",
    "ready": "() => window.drawn",
}
SHINY = {
    "painted": """done => {
        let seen = 0;
        $(document).on('shiny:value.bench', () => ++seen === 4 && setTimeout(async () => {
            $(document).off('.bench');
            await Promise.all([...document.querySelectorAll('.shiny-plot-output img')].map(i => i.decode()));
            requestAnimationFrame(done);
        }));
    }""",
    "move": "value => Shiny.setInputValue('slope', value)",  # skips its 250 ms slider delay
    "ready": "() => document.querySelectorAll('.shiny-plot-output img').length === 4",
}
PLAIN_DASH = {
    "painted": """done => Promise.all([...document.querySelectorAll('.js-plotly-plot')]
        .map(plot => new Promise(drawn => plot.once('plotly_afterplot', drawn))))
        .then(() => requestAnimationFrame(done))""",
    "move": "value => dash_clientside.set_props('slope', { value })",
    "ready": (
        "() => [...document.querySelectorAll('.js-plotly-plot')].filter(p => p.data?.length).length === 4"
    ),
}
WATCH = """
    window.drawn = 0;
    document.addEventListener('lsq:drawn', () => { drawn++; window.drawnAt = performance.now(); });
    const acted = event => (window.actedAt = event.timeStamp);
    for (const type of ['click', 'change', 'keydown']) addEventListener(type, acted, true);
"""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


def _open(browser, url, kind=OURS):
    page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
    page.add_init_script(WATCH)
    page.goto(url, wait_until="commit")
    page.ready_ms = page.wait_for_function(f"() => ({kind['ready']})() && performance.now()").json_value()
    if kind is OURS:
        _settle(page)
    return page


def _settle(page):
    page.wait_for_timeout(100)
    page.wait_for_function("() => !document.querySelector('.plot:not(.settled)')")


@contextmanager
def _with_peers():
    """By name, the address and kind of each checkout's page and each installed peer's."""
    with servers() as ours, ExitStack() as stack:
        sites = {name: (server.url, OURS) for name, server in ours.items()}
        for name, server, kind in (("Shiny", shiny(), SHINY), ("plain Dash", plain_dash(), PLAIN_DASH)):
            if server:
                sites[name] = stack.enter_context(server).url, kind
            else:
                print(f"  {name} is not installed")
        yield sites


def _compared(times, warm_ups):
    medians = {name: statistics.median(each[warm_ups:]) for name, each in times.items()}
    return [f"{name}: {taken:.0f} ms, {taken / medians['this']:.2f}×" for name, taken in medians.items()]


def slider_latency():
    """a slider move to all of the Grid step painted, median of 30"""

    def move(opened, number):
        page, kind = opened
        script = f"""value => new Promise(resolve => {{
            const began = performance.now();
            ({kind["painted"]})(() => resolve(performance.now() - began));
            ({kind["move"]})(value);
        }})"""
        page.wait_for_timeout(50 + number % 7 * 3)
        return page.evaluate(script, 8 + number / 10 + 0.05)

    with _with_peers() as sites, chromium() as browser:
        pages = {name: (_open(browser, url, kind), kind) for name, (url, kind) in sites.items()}
        time.sleep(1.5)
        yield from _compared(in_turn(pages, 35, move), warm_ups=5)


def first_visit():
    """an empty browser cache to plots painted, median of 9 on a warm server"""
    transferred = "() => performance.getEntries().reduce((sum, e) => sum + (e.transferSize ?? 0), 0) / 1e6"

    def visit(site, _):
        page = _open(browser, *site)
        page.context.close()
        return page.ready_ms

    with _with_peers() as sites, chromium() as browser:
        yield from _compared(in_turn(sites, 11, visit), warm_ups=2)
        url, _ = sites["this"]
        page = _open(browser, url)
        first = page.evaluate(transferred)
        page.goto(url + "?step=grid")
        page.locator(".plot").first.wait_for()
        _settle(page)
        yield f"transferred, Plotly included: {first:.2f} MB, then {page.evaluate(transferred):.2f} MB"


def _wiggle(page, x, y, reach, moves):
    """A real mouse, to and fro. Returns states painted a second."""
    page.mouse.move(x, y)
    page.mouse.down()
    before, began = page.evaluate("drawn"), time.perf_counter()
    for sweep in range(moves // 5):
        page.mouse.move(x + reach * (-1) ** sweep, y, steps=5)
    return (page.evaluate("drawn") - before) / (time.perf_counter() - began)


DRAG_SCENES = {
    "line, n = 30": "n=30",
    "line": "n=2000",
    "cubic": "n=2000&model=polynomial&degree=3",
    "degree 10": "n=2000&model=polynomial&degree=10",
    "Huber line": "n=2000&loss=huber",
}


def _drag_rate(page, url, name):
    page.goto(url)
    page.locator("#slope").wait_for()
    _settle(page)
    slider = page.locator(f"[id='{name}']")
    slider.evaluate("slider => slider.closest('details')?.setAttribute('open', '')")
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    # The degree has only ten positions, so each move must cross one.
    reach = 0.48 * box["width"] if name == "degree" else 25
    rate = _wiggle(page, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, reach, 100)
    page.mouse.up()
    return rate


def _drag_rates(browser, sites, link):
    """By slider, the rate on each site."""
    page = _open(browser, sites["this"].url + link)
    # The simulator's other sliders cost what the true slope does.
    sliders = page.locator("#slope, #n, #degree, #step-controls [type=range]").all()
    rates = {
        name: [_drag_rate(page, server.url + link, name) for server in sites.values()]
        for name in [each.get_attribute("id") for each in sliders]
    }
    page.context.close()
    return rates


def drag_rates():
    """new states painted a second in a real drag of each slider, this/beside; n = 2,000 unless stated"""
    everything = []
    with servers() as sites, chromium() as browser:
        for label, scene in DRAG_SCENES.items():
            for step in [*STEPS, "solve&tab=compare"]:
                rates = _drag_rates(browser, sites, f"?step={step}&{scene}")
                everything += rates.values()
                yield f"{label:14}{step:19}" + _listed(rates)
    yield _listed({"mean": np.mean(everything, axis=0), "lowest": np.min(everything, axis=0)})


LENS_VIEWS = ["likelihood", *(f"bayes&tab={tab}" for tab in ("product", "intervals", "rows", "walker"))]


def _surface_drag_rate(browser, url):
    page = _open(browser, url)
    box = page.locator("#surface .stage").bounding_box()
    rate = _wiggle(page, box["x"] + box["width"] / 2, box["y"] + box["height"] / 3, 40, 150)
    page.context.close()
    return rate


def lens_drags():
    """new states painted a second in a real drag on a lens's surface: of the line, or of the prior"""
    with Server() as server, chromium() as browser:
        for label in ("line, n = 30", "line", "cubic"):
            link = f"{server.url}?step=uncertainty&{DRAG_SCENES[label]}&lens="
            rates = {view: [_surface_drag_rate(browser, link + view)] for view in LENS_VIEWS}
            yield f"{label:14}{_listed(rates)}"


def guess_frames():
    """frame times while the guess is dragged, n = 200"""
    record = """() => {
        window.frames_ = [];
        const tick = time => { frames_.push(time); requestAnimationFrame(tick); };
        tick(performance.now());
    }"""
    with servers() as sites, chromium() as browser:
        for name, server in sites.items():
            page = _open(browser, f"{server.url}?step=guess&n=200")
            box = page.locator("#surface .stage").bounding_box()
            page.evaluate(record)
            rate = _wiggle(page, box["x"] + box["width"] / 2, box["y"] + box["height"] / 3, 90, 300)
            gaps = np.diff(page.evaluate("frames_")[1:])
            page.context.close()
            yield f"{name}: {rate:.0f} states a second; {np.mean(gaps <= 20):.1%} of frames within 20 ms"


def _timed_click(page, name):
    before = page.evaluate("drawn")
    page.get_by_role("button", name=name, exact=True).first.click()
    page.wait_for_function(f"() => drawn > {before}")
    taken = page.evaluate("drawnAt - actedAt")
    _settle(page)
    return taken


CLICKS = [
    "Guess",
    "Grid",
    "Refine",
    "Reset",
    "Optimize",
    "Solve",
    "Summary",
    "All methods",
    "Uncertainty",
    "Check",
]


def _click_times(pages, names, rounds=5):
    """By button, the median on each page."""
    times = [[[_timed_click(page, name) for page in pages] for name in names] for _ in range(rounds)]
    return dict(zip(names, np.median(times, axis=0), strict=True))


def _listed(figures):
    return "  ".join(f"{name} {'/'.join(f'{each:.0f}' for each in row)}" for name, row in figures.items())


def clicks():
    """a click to its plots painted, in ms, this/beside, median of 5"""
    names = [*CLICKS[:-1], "× 1,000", "Clear", "Check", "Grid", "Centre and scale", "Raw x", "New sample"]
    with servers() as sites, chromium() as browser:
        for scene in ("n=30", "n=2000", "n=2000&model=polynomial&degree=3"):
            pages = [_open(browser, f"{server.url}?{scene}") for server in sites.values()]
            yield f"{scene}: {_listed(_click_times(pages, names))}"
            for page in pages:
                page.context.close()


def _peak_megabytes(worker):
    status = Path(f"/proc/{worker.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1000


def large_upload():
    """choosing a file to all plots painted, then clicks in ms (Linux only)"""
    with Server() as server, chromium() as browser:
        for n in (30, 1_000_000):
            path = server.scratch / f"{n}.csv"
            lsq.simulate(n=n).to_csv(path, index=False, float_format="%.6f")
            page = _open(browser, server.url)
            page.locator("#upload input").set_input_files(path)
            page.wait_for_function("() => drawn > 1")
            taken = page.evaluate("drawnAt - actedAt")
            yield f"n = {n:,} ({path.stat().st_size / 1e6:.0f} MB): {taken:.0f} ms"
            _settle(page)
            _timed_click(page, "Learn")
            yield f"  first time: {_listed(_click_times([page], CLICKS, 1))}"
            yield f"  later:      {_listed(_click_times([page], CLICKS))}"
        workers = psutil.Process(server.process.pid).children()
        yield f"largest worker's peak: {max(map(_peak_megabytes, workers)):.0f} MB"


def _timed_entry(page, text):
    page.keyboard.type(text)
    before = page.evaluate("drawn")
    page.keyboard.press("Enter")
    page.wait_for_function(f"() => drawn > {before}")
    taken = page.evaluate("drawnAt - actedAt")
    _settle(page)
    return taken


def edited_cells():
    """Enter in a cell of the table to the new fit painted, in ms, median of 15"""
    with Server() as server, chromium() as browser:
        for n, way in ((30, "opened"), (2_000, "opened"), (2_000, "pasted"), (1_000_000, "opened")):
            path = server.scratch / "table.txt"
            lsq.simulate(n=n).to_csv(path, sep="\t", index=False, float_format="%.4f")
            page = _open(browser, f"{server.url}?step=fit")
            if way == "opened":
                page.locator("#upload input").set_input_files(path)
            else:
                page.context.grant_permissions(["clipboard-write"])
                page.evaluate("text => navigator.clipboard.writeText(text)", path.read_text())
                page.get_by_role("button", name="New table").click()
                page.locator("#table-notes .invitation").wait_for()
                page.keyboard.press("Control+v")
            page.wait_for_url("**/*data=upload*")
            page.locator("#result", has_text=f"{n:,} rows used").wait_for(state="attached")
            page.locator('#table-grid [row-index="0"] > [col-id="1"]').click()
            _settle(page)
            times = [_timed_entry(page, f"{100 + entry},5") for entry in range(18)]
            yield f"n = {n:,}, {way}: {statistics.median(times[3:]):.0f}"
            page.context.close()


def memory():
    """the page's heap and DOM nodes after garbage collection, over 10,000 ticks with a release every 100"""
    script = f"""async () => {{
        for (let tick = 1; tick <= 2000; tick++) {{
            const painted = new Promise({OURS["painted"]});
            ({OURS["move"]})(8 + (tick % 80) / 20);
            await painted;
            if (tick % 100) continue;
            document.dispatchEvent(new Event('pointerup'));
            await new Promise(done => setTimeout(done, 600));
        }}
    }}"""
    with Server() as server, chromium() as browser:
        page = _open(browser, server.url)
        tools = page.context.new_cdp_session(page)
        for done in range(2_000, 10_001, 2_000):
            page.evaluate(script)
            tools.send("HeapProfiler.collectGarbage")
            heap, nodes = (
                tools.send("Runtime.getHeapUsage")["usedSize"],
                tools.send("Memory.getDOMCounters")["nodes"],
            )
            yield f"after {done:,}: {heap / 1e6:.1f} MB, {nodes:,} nodes"
