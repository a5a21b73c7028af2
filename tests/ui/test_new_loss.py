"""A loss that is one class and one entry works on every step."""

import json

import pytest

from lsq_core.models.losses import LOSSES
from lsq_ui.scene.settings.general import STEP_LABELS
from tests.parts import Cauchy


@pytest.fixture(autouse=True)
def entry(monkeypatch):
    monkeypatch.setitem(LOSSES, "cauchy", Cauchy)


@pytest.mark.parametrize("data", ["lesson", "yeast"])
@pytest.mark.parametrize("step", STEP_LABELS)
def test_every_step_shows_it_or_says_why_not(tab, data, step):
    tab.edit(data=data).edit(loss="cauchy").edit(step=step)
    assert "Cauchy loss" in tab.text
    assert "Huber" not in tab.text
    assert ("do not hold for another loss" in tab.text) == (step in ("uncertainty", "check"))
    assert "Cauchy" in json.dumps(tab.reply["controls"])


def test_optimizers_arrive(tab):
    tab.open("?step=optimize&loss=cauchy&methods=bfgs&methods=nelder-mead")
    assert tab.text.count("Reached the minimum.") == 2
