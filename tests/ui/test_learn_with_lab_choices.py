"""Each of Learn's steps shows a fit from Fit my data truthfully, or says that it cannot."""

import json

import pytest

from lsq_ui.scene.settings.general import STEP_LABELS, WORKSPACE
from tests.ui.test_random_walk import assert_sound

ENZYME = "data=puromycin&by="
# A link, what Learn lists as in force, and the steps that cannot show it.
SCENES = {
    "groups": ("data=puromycin", "Groups by state", {"guess"}),
    "shared": ("data=puromycin&common=Km", "Groups by state, sharing Km", {"guess"}),
    "lines": ("data=puromycin&model=line&common=slope", "Groups by state, sharing slope", {"guess"}),
    "fixed": (f"{ENZYME}&fixed=Vmax=200", "Fixed: Vmax = 200", set()),
    "fixed line": ("fixed=intercept=30", "Fixed: intercept = 30", set()),
    "fixed square": ("model=polynomial&fixed=intercept=30", "Fixed: intercept = 30", set()),
    "on a bound": ("lower=slope=10", "Bounds: slope ≥ 10", {"guess", "optimize", "uncertainty"}),
    "bounded curve": (f"{ENZYME}&upper=Km=0.07", "Bounds: Km ≤ 0.07", {"guess", "optimize", "uncertainty"}),
    "x errors": ("bars=y&bars=20&bars=x&bars=0.5", "Error bars in x: ± 0.5", set()),
    "counts": (f"{ENZYME}&loss=poisson", "", set()),
    "replicates": ("data=pendulum&bars=&more_y=dT+(s)", "Also y: dT (s)", set()),
}


def in_force(tab):
    controls = [control for control in tab.reply["controls"]["model"] if control["name"] == "in-force"]
    return {each["label"]: json.loads(each["edits"]) for control in controls for each in control["buttons"]}


@pytest.mark.parametrize("step", [step for step in STEP_LABELS if step != WORKSPACE])
@pytest.mark.parametrize("name", SCENES)
def test_a_step_shows_it_or_says_that_it_cannot(tab, name, step):
    link, listed, unable = SCENES[name]
    for view in {"solve": ("summary", "matrix", "steps", "compare"), "uncertainty": ("samples",)}.get(
        step, [""]
    ):
        assert_sound(tab.open(f"?step={step}&{link}&tab={view}&samples=20"))
        assert (
            ("cannot show a fit with" in tab.text) == ("Nothing to show" in tab.text) == (step in unable)
        ), tab.text
    if listed:
        tab.ask(in_force(tab)[listed])
        assert listed not in in_force(tab) and "Nothing to show" not in tab.text


def test_a_fixed_intercept_is_not_called_a_slope(tab):
    tab.open("?step=solve&fixed=slope=10")
    assert (
        "slope is fixed at 10" in tab.text and "for each extra" not in tab.text and "Matrix" not in tab.text
    )


def test_counts_are_not_said_to_have_error_bars(tab):
    tab.open(f"?step=solve&{ENZYME}&loss=poisson")
    assert "The deviance is" in tab.text and "error bars" not in tab.text and "R²" not in tab.text
