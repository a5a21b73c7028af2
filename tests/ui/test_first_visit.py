"""What a student meets with no lecturer: few controls, hidden answers, enough digits, and the manual."""

import json
import re
from urllib.parse import urldefrag, urljoin

import pytest
from bs4 import BeautifulSoup

from lsq_core.models.losses import LOSSES
from lsq_core.search.optimizers import METHODS
from lsq_ui.scene.examples import EXAMPLES
from lsq_ui.scene.settings import SETTINGS
from lsq_ui.scene.settings.general import STEP_LABELS, WORKSPACE
from lsq_ui.text.glossary import GLOSSARY, terms_in

ABOUT_A_DOZEN = 14
LEARN = [step for step in STEP_LABELS if step != WORKSPACE]
VIEWS = [*LEARN, *(f"uncertainty&lens={lens}" for lens in ("likelihood", "bayes"))]


def controls_in(control):
    """A slider with its box is one, and so is a choice made of segments or checks."""
    if control["widget"] in ("segments", "checks", "menu"):
        return 1
    return 0 if control["widget"] == "withheld" else len(control["labels"]) + len(control["buttons"])


def in_force(tab):
    return [
        each["name"] for section in tab.reply["controls"].values() for each in section if each["in_force"]
    ]


@pytest.mark.parametrize("data", ["lesson", "origin", "penguins", "yeast"])
@pytest.mark.parametrize("view", VIEWS)
def test_a_view_opens_with_about_a_dozen_controls(tab, view, data):
    sections = tab.open(f"?step={view}&data={data}").reply["controls"]
    shown = [control for name in ("data", "model", "step") for control in sections[name]]
    shown = [control for control in shown if control["name"] != "origin"]  # only there when it is in force
    file_button = 1
    assert sum(map(controls_in, shown)) + file_button <= ABOUT_A_DOZEN, [each["name"] for each in shown]
    assert not any(control["main"] for control in sections["step-more"])
    assert in_force(tab) == []


@pytest.mark.parametrize(
    ("link", "name"),
    [
        ("intercept=5", "intercept"),
        ("loss=huber", "loss"),
        ("unzoomed=yes", "scale"),
        ("scale=2", "scale"),
        ("data=penguins&group=sex&keep=male", "group"),
        ("data=penguins&y_as=log", "y_as"),
    ],
)
def test_a_folded_choice_is_marked_once_it_is_in_force(tab, link, name):
    assert name in in_force(tab.open(f"?step=grid&{link}"))


def test_one_control_sets_both_of_the_profile_zooms_settings(tab):
    def top():
        return tab.reply["areas"]["below"]["plots"][0]["y"]["range"][1]

    zoomed = top()
    assert tab.open("?step=grid&scale=1.5&unzoomed=yes").values("scale") == ["all"]
    assert top() > 20 * zoomed
    assert tab.edit(scale="1.2").link == "?step=grid&scale=1.2"
    assert top() == pytest.approx(zoomed)
    assert "unzoomed=yes" in tab.edit(scale="All").link


@pytest.mark.parametrize(
    ("link", "secret"),
    [
        ("slope=13.37", "13.37"),
        ("intercept=42.42", "42.42"),
        ("truth=logistic&model=logistic&true_values=123.4,1,5&x_range=0,10&noise=3", "123.4"),
    ],
)
def test_guess_hides_the_true_values_until_reveal(tab, link, secret):
    def shown():
        return tab.text + json.dumps(tab.reply["controls"])

    tab.open(f"?step=guess&{link}")
    assert secret not in shown()
    assert tab.values("initial") == []
    assert "truth" not in {trace["role"] for plot in tab.plots.values() for trace in plot["traces"]}
    tab.edit(reveal="yes")
    assert secret in shown()


def test_no_credit_gives_a_simulations_values_away():
    assert [each.label for each in EXAMPLES.values() if re.match(r"Simulated.*\d", each.credit)] == []


def test_the_lessons_numbers_are_in_the_readout(tab):
    assert "y = 31.909548 + 9.5226131 x" in tab.reply["result"]
    assert "y = 1.0189416 x" in tab.open("?step=grid&data=origin").reply["result"]
    assert "y = 1.0189416" in tab.open("?step=optimize&data=origin").reply["result"]


def test_the_best_cell_reads_differently_from_the_fit_at_every_pass(tab):
    for _ in range(7):
        cell, fit = re.findall("<b>(.*?)</b>", tab.edit(refine="").reply["result"])
        assert cell != fit


def test_a_negative_number_after_an_operator_is_in_brackets(tab):
    tab.open("?step=solve&tab=formula&slope=-3&x_range=-20,-1")
    assert re.search(r"− \(−[\d.]+\) × \(−[\d.]+\)", tab.text)
    assert not re.search("[−+×] −", tab.text)


def test_p_is_only_ever_a_p_value(tab):
    assert "Model Parameters SSQ" in tab.open("?step=check&tab=models").text
    assert not re.search(r"n ?− ?p\b", tab.open("?step=uncertainty").text)


def test_each_check_plot_says_what_a_good_one_looks_like(tab):
    plots = tab.open("?step=check").reply["areas"]["side"]["plots"]
    assert len({plot["extras"]["notes"][0] for plot in plots}) == 4


def test_the_glossary_has_every_optimizer_loss_and_lens():
    explained = {control for term in GLOSSARY.values() for control in term.controls}
    choices = {"toggle_method": METHODS, "loss": LOSSES, "lens": SETTINGS["lens"].kind.options}
    assert {f"{name}={key}" for name, keys in choices.items() for key in keys} <= explained
    assert all(terms_in([method.label]) for method in METHODS.values())


def test_no_spelling_or_control_has_two_meanings():
    keys = [word.lower() for term in GLOSSARY.values() for word in term.words + term.headings]
    keys += [f"[{control}]" for term in GLOSSARY.values() for control in term.controls]
    assert [key for key in keys if keys.count(key) > 1] == []


def test_terms_are_whole_words():
    assert terms_in(["Seed mass (g)", "seedlings", "p", "pH"]) == ["p-value", "seed"]


@pytest.mark.parametrize("prefix", ["/", "/stats/lsq/"])
def test_every_link_in_the_manual_leads_somewhere(server, make_server, prefix):
    client = (server if prefix == "/" else make_server(url_prefix=prefix)).test_client()

    def page(address):
        response = client.get(address)
        assert response.status_code == 200, address
        return BeautifulSoup(response.text, "html.parser")

    first = f"{prefix}manual/"
    assert "default-src 'self'" in client.get(first).headers["Content-Security-Policy"]
    pages = {first + link["href"]: page(first + link["href"]) for link in page(first).select("nav a")}
    assert len(pages[f"{first}glossary"].select("dt")) == len(GLOSSARY)
    assert "Presenter mode" in pages[f"{first}keys"].text
    links = {urljoin(at, link["href"]) for at, each in pages.items() for link in each.select("[href]")}
    for address, anchor in (urldefrag(link) for link in links if not link.startswith("http")):
        target = pages.get(address) or page(address)
        assert not anchor or target.find(id=anchor), (address, anchor)
    assert client.get(f"{first}missing").status_code == 404
