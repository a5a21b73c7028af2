from base64 import b64decode
from html.parser import HTMLParser

import pytest

ADDRESS = "http://localhost/?step=grid&n=30"
SVG = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


class Report(HTMLParser):
    def __init__(self, page, address=ADDRESS, plots=()):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page.export("report", address=address, plots=plots).decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text

    def values(self, attribute):
        return [found[attribute] for _, found in self.tags if attribute in found]


def test_it_holds_the_source_the_rows_the_tables_and_the_link(open_page):
    report = Report(open_page(data="penguins", left_out="0"))
    assert all(text in report.text for text in ("Gorman", "341 rows", "left out by hand: row 1", "Best cell"))
    assert report.values("id") == ["coefficients", "anova", "intervals"]
    assert report.values("href") == [ADDRESS]


def test_a_robust_loss_gets_no_inference(open_page):
    report = Report(open_page(loss="huber", step="optimize"))
    assert report.values("id") == ["coefficients", "runs"]
    assert "Std. error" not in report.text


def test_names_and_plots_cannot_become_markup(awkward):
    report = Report(awkward(), f'{ADDRESS}"><script>', [{"alt": '"><script>', "svg": SVG}])
    assert not {"script", "svg", "link"} & {tag for tag, _ in report.tags}
    (image,) = report.values("src")
    assert b64decode(image.removeprefix("data:image/svg+xml;base64,")).decode() == SVG
    assert "<img src=x>" in report.text


def test_it_says_whether_the_link_carries_the_file(awkward, open_page):
    assert "does not carry the file" in Report(awkward()).text
    assert "Anyone with this link" in Report(awkward(), f"{ADDRESS}#shared=abc").text
    assert "the file" not in Report(open_page()).text


@pytest.mark.parametrize("address", ["javascript:alert(1)", "data:text/html,x", " http://localhost", ""])
def test_only_web_addresses_are_linked(open_page, address):
    assert open_page().post("report", address=address).status_code == 422


def test_plots_may_be_large_but_not_endless(open_page):
    def status(size):
        return open_page().post("report", address=ADDRESS, plots=[{"alt": "", "svg": " " * size}]).status_code

    assert (status(2_000_000), status(31_000_000)) == (200, 413)
