"""Optimize: several methods leave from one start, and their paths are laid on the surface."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import lsq_core as lsq
from lsq_core.common import Array, Range
from lsq_core.search import windows
from lsq_core.search.grid import at_points
from lsq_core.search.optimizers import METHODS, safe_step_size
from lsq_core.search.optimizers.verdict import HIGHEST
from lsq_ui.scene.changes import changed
from lsq_ui.scene.kinds import Numbers, number_text
from lsq_ui.scene.settings import Scene
from lsq_ui.text.equations import height_name
from lsq_ui.text.markup import render
from lsq_ui.text.numbers import count
from lsq_ui.views.context import Context
from lsq_ui.views.controls import Control, boxes, button, buttons, flag
from lsq_ui.views.figures.description import LOOKS, Axis, Figure, line, markers, pack, padded, spot
from lsq_ui.views.figures.prepared import prepare
from lsq_ui.views.figures.scatter import Scatter
from lsq_ui.views.figures.surface import Surface
from lsq_ui.views.readings import fit_readings, reading
from lsq_ui.views.sidebar import centring_controls, surface_controls
from lsq_ui.views.step import Area, Reading, View
from lsq_ui.views.steps import grid

_STEP_LEADS = (1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.3, 2.6, 3, 3.5, 4, 4.5, 5, 5.5, 6, 6.5, 7, 7.5, 8, 9)
_DIVERGING_STEPS_FRAMED = 6
_SHAPES_FRAMED = 20
_SHARES_OF_THE_WAY = tuple(0.5**halvings for halvings in range(12))
_STEPS_DRAWN_IN_FULL = 150


def start(context: Context) -> tuple[float, ...]:
    """As set; else zeros, as in the lessons; or for a curve a point some way up the slope."""
    fit, given = context.study.fit, context.scene.start
    if len(given) == fit.problem.p:
        return given
    if fit.problem.design:
        return (0.0,) * fit.problem.p
    far = fit.values.copy()
    for k, (low, high) in zip(context.pair, windows.guessing_window(fit, context.pair), strict=True):
        far[k] = low + 0.2 * (high - low)
    for share in _SHARES_OF_THE_WAY:  # nearer, until the model is defined
        values = tuple(float(f"{value:.4g}") for value in fit.values + share * (far - fit.values))
        if fit.problem.ssq(values) < HIGHEST:
            return values
    return tuple(fit.values.tolist())


def step_size(context: Context) -> float:
    return context.scene.step_size or safe_step_size(context.study.problem, np.array(start(context)))


def chosen_methods(context: Context) -> list[str]:
    chosen = [
        name
        for name in METHODS
        if name in context.scene.methods and METHODS[name].suits(context.study.problem)
    ]
    return chosen or ["bfgs"]


def _iterations_in_a_frame(problem: lsq.Problem, method: str) -> int:
    """A millisecond or two of work. On a bowl an iteration reads no rows."""
    if not problem.is_quadratic:
        return 25
    return (1_200 if method == "gradient-descent" else 260) // problem.p


def _run(context: Context, method: str, leaving: tuple[float, ...]) -> lsq.Run:
    """In a drag, a long run is shown as far as it has come."""
    scene, study = context.scene, context.study
    options: dict[str, Any] = {}
    if method == "brent":
        options["interval"] = scene.interval
    if method == "gradient-descent":
        options["step_size"] = step_size(context)
    run = partial(lsq.optimize, study.problem, method, leaving, best=study.fit, **options)
    key = "run", method, leaving, scene.iterations, *options.values()
    affordable = _iterations_in_a_frame(study.problem, method)
    if context.moving and affordable < scene.iterations and key not in study.results:
        begun = run(max_iterations=affordable)
        return replace(begun, status="unfinished") if begun.status == "limit" else begun
    return study.results.get(key, partial(run, max_iterations=scene.iterations))


def runs(context: Context) -> tuple[list[lsq.Run], dict[str, str]]:
    """The runs, and by label why any other chosen optimizer could not run."""
    leaving, found, refusals = start(context), [], {}
    for method in chosen_methods(context):
        try:
            found.append(_run(context, method, leaving))
        except lsq.InputError as refusal:
            refusals[METHODS[method].label] = str(refusal)
    return found, refusals


def _drawn(run: lsq.Run) -> np.ndarray:
    """The iterations worth drawing. Later ones come in pairs, which keeps a zigzag's two sides."""
    last = run.iterations
    if last <= _STEPS_DRAWN_IN_FULL:
        return np.arange(last + 1)
    later = np.geomspace(_STEPS_DRAWN_IN_FULL, last - 1, 40).astype(int)
    return np.unique(np.r_[:_STEPS_DRAWN_IN_FULL, later, later + 1, last])


def _frame(context: Context, found: list[lsq.Run]) -> list[Range]:
    fit, pair = context.study.fit, context.pair
    visited = [
        run.path[: _DIVERGING_STEPS_FRAMED if run.status == "diverged" else None, pair] for run in found
    ]
    visited += [shape[:, pair] for run in found for shape in run.shapes[:_SHAPES_FRAMED]]
    around = windows.first_window(fit, pair) if fit.problem.is_quadratic else grid.window(context)[:2]
    held = np.vstack([*visited, fit.values[pair]])
    wanted = [padded(column, near, share=0.1) for column, near in zip(held.T, around, strict=True)]
    if context.study.selection.centre and context.study.selection.scale:
        half = max(high - low for low, high in wanted) / 2
        wanted = [((low + high) / 2 - half, (low + high) / 2 + half) for low, high in wanted]
    return context.frame("optimize", wanted, list(zip(held.min(axis=0), held.max(axis=0), strict=True)))


def _gaps(run: lsq.Run, best: lsq.Fit) -> Array:
    """log₁₀(SSQ − minimum), down to where rounding takes over."""
    return np.log10(np.maximum(run.ssq_path - best.ssq, 1e-15 * best.ssq + 1e-28 * best.y_squares + 1e-300))


def _progress_figure(context: Context, found: list[lsq.Run]) -> Figure:
    """Both axes are logarithmic, since one method needs 2 iterations where another needs 2,000."""
    fit, traces = context.study.fit, []
    for run in found:
        drawn = _drawn(run)
        x, y = np.log10(drawn + 1), _gaps(run, fit)[drawn]
        traces += [
            line(x, y, run.method, path=run.method),
            markers(x[-1:], y[-1:], run.method, size=9, path=run.method),
        ]
    longest = max(max(run.iterations for run in found), 10)
    wanted = [(-0.05, math.log10(longest + 1) + 0.15), padded(*(trace["y"] for trace in traces))]
    x_range, y_range = context.frame("progress", wanted)
    title = f"{height_name(fit.problem)} − min"
    alt = f"{title} by iteration. " + " ".join(f"{METHODS[run.method].label}: {run.reason}" for run in found)
    axes = Axis("iteration", x_range, "counts"), Axis(title, y_range, "powers")
    return Figure("progress", "Progress", alt, *axes, traces)


def _replay(run: lsq.Run, surface: Surface, best: lsq.Fit) -> dict[str, Any]:
    drawn = _drawn(run)
    path, heights = run.path[drawn], run.ssq_path[drawn]
    x, y = surface.place(path, heights)
    arrays = {"iterations": drawn, "x": x, "y": y, "ssq": heights, "gaps": _gaps(run, best)[drawn]}
    replay: dict[str, Any] = {name: pack(values) for name, values in arrays.items()}
    replay |= {"method": run.method, "label": METHODS[run.method].label, "look": LOOKS[run.method]}
    replay["working"] = pack(run.problem.working(path))
    if run.shapes:
        corners = np.array([run.shapes[iteration] for iteration in drawn])
        x, y = surface.place(corners.reshape(-1, run.problem.p))
        replay["shapes"] = {"corners": corners.shape[1], "x": pack(x), "y": pack(y)}
    return replay


def _notice(found: list[lsq.Run]) -> str:
    arrived = sorted((run for run in found if run.converged), key=lambda run: run.evaluations)
    failed = [METHODS[run.method].label for run in found if run.failed]
    parts = []
    if arrived:
        effort = count(arrived[0].evaluations, "evaluation")
        parts.append(f"{METHODS[arrived[0].method].label} reached the minimum in {effort}")
    if len(arrived) > 1:
        parts.append(f"{METHODS[arrived[-1].method].label} took {arrived[-1].evaluations:,}")
    if failed:
        names = " and ".join(filter(None, [", ".join(failed[:-1]), failed[-1]]))
        parts.append(f"{names} did not get there")
    if len(arrived) + len(failed) < len(found):
        parts.append("long runs finish when you let go" if parts else "Long runs finish when you let go")
    return "; ".join(parts) + "."


def _try_this(context: Context, found: list[lsq.Run]) -> str:
    study = context.study
    if [run.method for run in found] == ["brent"]:
        return "Change Brent’s interval, then play the search."
    # Only on a bowl must a long step diverge, and only a line's bowl does scaling make round.
    descends = any(run.method == "gradient-descent" and run.ssq_path[0] > study.fit.ssq for run in found)
    if not (descends and study.problem.is_quadratic):
        return "Press on the surface to move the start, then play the race."
    if study.can_centre and study.problem.is_line and context.scene.centre != "scale":
        return "Raise the step size until gradient descent diverges; then Centre and scale."
    return "Raise the step size until gradient descent diverges."


def _warning(context: Context, found: list[lsq.Run], refusals: dict[str, str]) -> str:
    fit, lowest = context.study.fit, min(found, key=lambda run: run.ssq)
    if windows.is_clearly_lower(lowest.ssq, fit):
        start_text = [*map(number_text, lowest.values)]
        return render("optimize.html", "lower_basin", METHODS[lowest.method].label, start_text)
    return " ".join(f"{label} could not run. {refusal}" for label, refusal in refusals.items())


def show(context: Context) -> View:
    scene, study, (found, refusals) = context.scene, context.study, runs(context)
    if not found:
        raise lsq.InputError(next(iter(refusals.values())))
    scatter, surface = Scatter(context).add_fit(), Surface(context, context.backdrop(_frame(context, found)))
    for run in found:
        label, drawn = METHODS[run.method].label, _drawn(run)
        x, y = surface.place(run.path[drawn], run.ssq_path[drawn])
        surface.traces += [
            line(x, y, run.method, label, halo=True, path=run.method, keyed_symbol=True),
            markers(
                np.r_[x[:25], x[-1]], np.r_[y[:25], y[-1]], run.method, size=7, halo=True, path=run.method
            ),
        ]
        if not run.converged and run.status != "diverged":
            scatter.add_curve(run.values, run.method, f"{label}, not the fit")
    if any(run.method != "brent" for run in found):
        x, y = surface.place(np.array(start(context)))
        surface.traces.append(spot(float(x), float(y), "guess", "Start"))
    surface.mark_landmarks()
    figure = surface.figure("start")
    figure.extras["solid"] = scene.solid and len(context.pair) == 2

    winner = min(found, key=lambda run: (not run.converged, run.evaluations))
    label = METHODS[winner.method].label
    verdict = "none reached the minimum" if all(run.failed for run in found) else "not finished yet"
    first = Reading(winner.method, "Optimizers", verdict)
    if winner.converged:
        first = reading(study, winner.method, f"{label} stopped at", winner.values, winner.ssq)
    return View(
        scatter.figure(),
        Area([figure]),
        Area(
            [_progress_figure(context, found)], render("optimize.html", "runs", found, METHODS, context.pair)
        ),
        [first, *fit_readings(study)],
        _notice(found),
        _try_this(context, found),
        _warning(context, found, refusals),
        replay=lambda: {
            "prepared": prepare(scatter, surface),
            "player": "runs",
            "runs": [_replay(run, surface, study.fit) for run in found],
        },
    )


def controls(context: Context) -> list[Control]:
    scene, problem, chosen = context.scene, context.study.problem, chosen_methods(context)
    checks = [
        button(each.label, on=name in chosen, toggle_method=name)
        for name, each in METHODS.items()
        if each.suits(problem)
    ]
    made = [Control("toggle_method", "checks", ("Optimizers",), buttons=tuple(checks))]
    if chosen != ["brent"]:
        made.append(boxes("start", start(context), [f"Start {name}" for name in problem.names]))
    if "brent" in chosen:
        made.append(boxes("interval", scene.interval))
    if "gradient-descent" in chosen:
        safe = math.floor(math.log10(safe_step_size(problem, np.array(start(context)))))
        powers = range(min(safe, 0) - 2, max(safe + 1, 0) + 1)
        stops = tuple(float(f"{lead}e{power}") for power in powers for lead in _STEP_LEADS)
        made.append(boxes("step_size", [step_size(context)], stops=stops, main=True))
        if scene.step_size:
            made.append(buttons("automatic-step", button("Automatic step size", step_size="auto"), main=True))
    made += [boxes("iterations", [scene.iterations]), *centring_controls(context), *surface_controls(context)]
    return [*made, flag(scene, "solid", main=True)] if problem.p > 1 else made


def _start_at(context: Context, texts: list[str]) -> Scene:
    size = len(context.pair)
    point = np.array([Numbers(size, size).parse(texts)])
    values = at_points(context.study.fit, context.pair, point, context.scene.others == "refit")[0][0]
    if not np.isfinite(context.study.problem.ssq(values)):
        raise lsq.InputError("The model is undefined there.")
    return changed(context.scene, start=tuple(float(f"{value:.10g}") for value in values))


def _toggle_method(context: Context, texts: list[str]) -> Scene:
    toggled = set(chosen_methods(context)) ^ set(texts)
    if not toggled & METHODS.keys():
        raise lsq.InputError("Keep at least one optimizer.")
    return changed(context.scene, methods=tuple(name for name in METHODS if name in toggled))


actions = {"start_at": _start_at, "toggle_method": _toggle_method}
