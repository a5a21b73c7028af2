"""One page that changes its scene, size, font and mode in place, since a load costs twenty such changes."""

from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

NARROW, WIDE = "Noto Sans", "DejaVu Sans"
PHONE, SMALL_PROJECTOR, WIDE_PROJECTOR, LAPTOP = (390, 844), (1024, 768), (1280, 720), (1280, 800)
FAULTS_SCRIPT = Path(__file__).with_name("faults.js")

_IMPORT = """async () => {
    const main = document.querySelector('script[src*="js/main.js"]').src;
    const modules = ['plots/plot.js', 'session.js', 'folding.js'].map(path => import(new URL(path, main)));
    window.app = Object.assign({}, ...await Promise.all(modules));
    app.holds.add('test'); // Plotly waits until it is asked for
}"""
_GO_TO = """link => new Promise(done => {
    document.addEventListener('lsq:drawn', () => app.whenSettled().then(done), { once: true });
    app.goTo(link);
})"""
_FAULTS_OF_LOOKS = """([looks, isProjector]) => looks.map(([font, presenting]) => {
    document.documentElement.style.setProperty('--font', `"${font}"`);
    document.documentElement.classList.toggle('presenting', presenting);
    app.foldTables();
    app.redrawAll();
    // As the page's ResizeObserver would, a frame later.
    for (const plot of app.plots.values()) {
        const { stage, geometry } = plot;
        if (stage.clientWidth !== geometry.width || stage.clientHeight !== geometry.height) plot.draw();
    }
    return screenFaults(app.plots, isProjector);
})"""
_FAULTS_OF_PLOTLY = """async isProjector => {
    app.holds.delete('test');
    app.settleSoon(0);
    while ([...app.plots.values()].some(plot => plot.isPainted)) await new Promise(requestAnimationFrame);
    app.holds.add('test');
    return screenFaults(app.plots, isProjector);
}"""
_OTHER_TABS = """() => [...document.querySelectorAll('.tabs [aria-pressed=false]')]
    .flatMap(button => JSON.parse(button.dataset.edits).filter(([name]) => name === 'tab'))
    .flatMap(([, tab]) => tab)"""


class Screen(NamedTuple):
    size: tuple[int, int]
    font: str = WIDE
    presenting: bool = False

    def __str__(self):
        return "{}×{}, {}{}".format(*self.size, self.font, ", presenting" if self.presenting else "")


def screens(*sizes):
    return [Screen(*each) for each in product(sizes, (NARROW, WIDE), (False, True))]


class Viewer:
    def __init__(self, page, url):
        self.page, self.url = page, url
        page.add_init_script(path=FAULTS_SCRIPT)
        self.arrive()

    def arrive(self):
        self.page.goto(self.url)
        self.page.locator(".plot").first.wait_for()
        self.page.evaluate(_IMPORT)

    def show(self, link):
        self.page.evaluate(_GO_TO, link)

    def other_tabs(self):
        return self.page.evaluate(_OTHER_TABS)

    def faults(self, *screens):
        """Leaves the page on the last of them. The looks of one size share a call, which paints no frame."""
        found = []
        for size, group in groupby(screens, lambda screen: screen.size):
            alike = list(group)
            self.page.set_viewport_size({"width": size[0], "height": size[1]})
            looks = [[screen.font, screen.presenting] for screen in alike]
            each = self.page.evaluate(_FAULTS_OF_LOOKS, [looks, size != PHONE])
            found += [
                f"{screen}: {fault}" for screen, said in zip(alike, each, strict=True) for fault in said
            ]
        return found

    def faults_with_plotly(self, screen):
        self.faults(screen)
        return self.page.evaluate(_FAULTS_OF_PLOTLY, screen.size != PHONE)
