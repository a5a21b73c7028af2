from lsq_ui.scene.settings.general import STEP_LABELS
from lsq_ui.views.controls import boxes
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.step import Area, Reading, Reported, Step, View
from lsq_ui.views.steps import STEPS


def test_a_new_step_needs_only_its_record_and_its_label(tab, monkeypatch):
    def show(context):
        rows = Reading("", "Rows tallied", str(context.study.fit.n))
        return View(Scatter(context).figure(), Area(), Area(), [rows])

    step = Step(
        show,
        controls=lambda context: [boxes("level", [context.scene.level])],
        report=lambda context: Reported(sections={"The tally": "All counted."}),
    )
    monkeypatch.setitem(STEP_LABELS, "tally", "Tally")
    monkeypatch.setitem(STEPS, "tally", step)

    tab.edit(step="tally", n=12)
    assert "Rows tallied 12" in tab.text
    assert tab.values("level") == ["95"]
    report = tab.client.post("/export/report", json={"link": tab.link, "address": "https://example.org/"})
    assert "<h2>The tally</h2>All counted." in report.text
