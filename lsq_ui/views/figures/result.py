"""The figure that is handed in, and its residuals. `lsq_core.plotting` works out what they show."""

from contextlib import suppress
from dataclasses import asdict

import lsq_core as lsq
from lsq_core.data.selection import Selected
from lsq_core.plotting import scales
from lsq_core.plotting.gathering import Gathered, gather
from lsq_core.plotting.marks import Mark, Panel
from lsq_core.plotting.picture import Options, draw
from lsq_core.plotting.points import Observations
from lsq_core.plotting.wording import equation_of, read_offs
from lsq_ui.scene.settings import Scene
from lsq_ui.study.study import Study
from lsq_ui.text.numbers import count
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, flag, text_box
from lsq_ui.views.figures.changes import changed_points
from lsq_ui.views.figures.description import Axis, Figure, Trace

_SWITCHES = ("x_log", "y_log", "show_equation", "show_bands")
_MOST_NAMED = 12  # entries of the legend that a screen reader is told


def result_figures(context: Context) -> tuple[Figure, Figure | None]:
    """With no fit there are no residuals, and the figure shows the bare data."""
    scene, study = context.scene, context.study
    fit = None
    with suppress(lsq.InputError):
        fit = study.fit
    data = _gathered(study, fit)
    options = Options(
        x_label=scene.x_label,
        y_label=scene.y_label,
        x_log=scene.x_log,
        y_log=scene.y_log,
        band_level=scene.level / 100 if scene.show_bands else None,
        equation=equation_of(fit) if fit and scene.show_equation else None,
        read_offs=_read_offs(scene, study) if fit and study.has_curve else (),
        fit_name=study.fit_name if fit else "",
    )
    picture = draw(data, fit, options)
    main = _figure("scatter", scene.title, picture.main, stack="above", notes=picture.notes)
    return main, _figure("residuals", "", picture.residuals, stack="below") if picture.residuals else None


def figure_controls(context: Context) -> list[Control]:
    scene = context.scene
    switches = tuple(flag(scene, name).buttons[0] for name in _SWITCHES)
    texts = [text_box(scene, name) for name in ("title", "x_label", "y_label")]
    return [*texts, Control("figure", "checks", buttons=switches)]


def _gathered(study: Study, fit: lsq.Fit | None) -> Gathered:
    def observations(selected: Selected) -> Observations:
        bars = selected.weight if study.selection.weight_is_error else None
        return Observations(
            x=selected.x,
            y=selected.y,
            rows=selected.rows,
            x_errors=selected.x_errors.values if selected.x_errors else None,
            y_errors=bars.values if bars else None,
            group=selected.group,
            is_changed=changed_points(study, selected),
        )

    return study.results.get(
        "figure's points",
        lambda: gather(observations(study.selected), fit, observations(study.left_out_points)),
    )


def _read_offs(scene: Scene, study: Study) -> list[tuple[float, float]]:
    """One that cannot be had says why beside its box."""
    fit, group = study.fit, study.group_to_read(scene.read_group)
    points = []
    with suppress(lsq.InputError):
        points += read_offs(fit, y_at=scene.y_at, group=group)
    with suppress(lsq.InputError):
        points += read_offs(fit, x_at=scene.x_at, group=group)
    return points


def _axis(axis: scales.Axis) -> Axis:
    scale = axis.scale
    ticks = "names" if scale.names else "log" if scale.is_log else "plain"
    return Axis(axis.title, axis.range, ticks, scale.names, asdict(scale.shelf) if scale.shelf else None)


def _trace(mark: Mark) -> Trace:
    trace = {"kind": mark.kind, "x": mark.x, "y": mark.y, "role": mark.role, "name": mark.name} | mark.look
    return trace if mark.rows is None else trace | {"table_rows": mark.rows}


def _figure(name: str, title: str, panel: Panel, **extras: object) -> Figure:
    x, y = (f"{axis.title}{' on a log axis' if axis.scale.is_log else ''}" for axis in (panel.x, panel.y))
    points = sum(len(mark.rows) for mark in panel.marks if mark.rows is not None)
    alt = f"{y} against {x}: {count(points, 'point')}."
    if named := [mark.name for mark in panel.marks if mark.name]:
        alt += f" Shown: {'; '.join(named[:_MOST_NAMED])}{'; …' if len(named) > _MOST_NAMED else '.'}"
    traces = [_trace(mark) for mark in panel.marks]
    return Figure(
        name, title, alt, _axis(panel.x), _axis(panel.y), traces, gesture="leave-out", extras=extras
    )
