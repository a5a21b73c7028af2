"""A seeded walk through every control, with bad entries mixed in. Nothing may raise or show a NaN."""

import html
import json
import os
import random
import re

import pytest

from lsq_ui.scene.examples import EXAMPLES
from lsq_ui.scene.models import MODELS
from lsq_ui.scene.settings import SETTINGS
from lsq_ui.scene.settings.general import STEP_LABELS

ENTRIES = [
    "",
    "0",
    "1",
    "-1",
    "3",
    "7",
    "0.5",
    "40",
    "1e9",
    "-1e12",
    "1e-9",
    "1e99",
    "nan",
    "1,5",
    "<b>",
    "auto",
]
FORMULAS = [
    "a*x",
    "a+b*x",
    "a*exp(-k*x)+c",
    "a*log(b*x)",
    "a+b+x",
    "2x",
    "a/(x-b)",
    "sqrt(a-x)",
    "a*x1+b*x2",
    "a",
]
EXPRESSIONS = ["1/slope", "ln(2)/k", "Km[treated]/Km[untreated]", "g = 1/0", "sqrt(-g)", "2,5", "<b>", ""]
FILE = "when,dose,effect,kind,error\n" + "".join(
    f"2024-03-{day:02},{day % 7 - 1},{day * 1.5 + day % 3},{'ab'[day % 2]},{0.5 + day % 2}\n"
    for day in range(1, 29)
)


def control_moves(control, dice):
    name, values = control["name"], control["values"]
    yield from (json.loads(button["edits"]) for button in control["buttons"] if button["edits"])
    if control["options"]:
        yield [(name, dice.choice(control["options"])[0])]
        return
    entries = [dice.choice(FORMULAS if name == "formula" else ENTRIES) for _ in values]
    entries += [
        low + step * dice.randint(0, int((high - low) / step)) for low, high, step in control["tracks"]
    ]
    entries += [dice.choice(control["stops"])] if control["stops"] else []
    for entry in entries:
        place = dice.randrange(len(values))
        yield [(name, [*values[:place], entry, *values[place + 1 :]])]


def moves(tab, dice):
    for section in tab.reply["controls"].values():
        for control in section:
            yield from control_moves(control, dice)
    for found in re.findall(r'data-edits="([^"]+)"', tab.html):
        yield json.loads(html.unescape(found))
    for found in re.findall(r"data-edit='([^']+)'", tab.html):
        name, *first = json.loads(html.unescape(found))
        yield [(name, [*first, dice.choice(EXPRESSIONS if name == "work_out" else ENTRIES)])]
    for _ in range(4):
        yield [("step", dice.choice(list(STEP_LABELS)))]
    point = [dice.uniform(-5, 30), dice.uniform(-5, 30)]
    row = dice.randrange(30)
    yield from ([edit] for edit in [("row", row), ("move_point", [row, *point]), ("move_point", row)])
    yield from ([(name, point)] for name in ("add_point", "start_at", "guess"))
    yield [("zoom_to", [dice.randrange(2), *sorted(point)])]
    yield [(dice.choice(list(SETTINGS)), dice.choice(ENTRIES))]


def assert_sound(tab):
    assert not re.search(r"(?<!“)\b(nan|inf|None)\b", tab.text), tab.link
    for plot in tab.plots.values():
        for low, high in (plot["x"]["range"], plot["y"]["range"]):
            assert low < high, (tab.link, plot["id"])
    assert tab.plots or "Nothing to show" in tab.text or re.search('id="(no-fit|waiting)"', tab.html)


@pytest.mark.parametrize("seed", range(int(os.environ.get("LSQ_WALKS", "12"))))
def test_a_random_walk_ends_without_error(tab, seed):
    dice = random.Random(seed)
    if seed % 4 == 3:
        tab.upload(FILE)
    elif seed % 4:
        tab.edit(data=dice.choice(list(EXAMPLES)), model=dice.choice(list(MODELS)))
    for _ in range(60):
        edits = dice.choice(list(moves(tab, dice)))
        if dice.random() < 0.2:
            tab.ask(edits, moving=True)
        tab.ask(edits)
        assert_sound(tab)
        assert not tab.reply["ignored"], tab.link


@pytest.mark.parametrize("seed", range(int(os.environ.get("LSQ_WALKS", "12"))))
def test_a_walk_between_the_workspace_and_learn_ends_without_error(tab, seed):
    dice = random.Random(seed)
    if seed % 3:
        tab.edit(data=("pendulum", "puromycin")[seed % 3 - 1])
    else:
        tab.upload(FILE)
    for _ in range(8):
        for step, length in (("fit", 5), (dice.choice(list(STEP_LABELS)), 2)):
            tab.ask([("step", step)], patiently=False)  # long work is cancelled
            assert_sound(tab)
            for _ in range(length):
                tab.ask(
                    dice.choice([edits for edits in moves(tab, dice) if edits[0][0] != "data"]),
                    patiently=False,
                )
                assert_sound(tab)
                assert not tab.reply["ignored"], tab.link


@pytest.mark.parametrize("step", STEP_LABELS)
def test_every_example_and_every_model_shows_on_every_step(tab, step):
    scenes = [{"data": name} for name in EXAMPLES] + [{"model": name} for name in MODELS]
    for edits in scenes:
        tab.open(f"?step={step}").edit(**edits)
        assert_sound(tab)
        if (step, edits) != ("guess", {"data": "puromycin"}):  # it has groups
            assert "Nothing to show" not in tab.text and "no-fit" not in tab.html, (edits, tab.text)
