"""A scene's data, problem and fit. Each is worked out when first needed, and may raise InputError."""

from collections import Counter
from contextlib import suppress

import numpy as np

import lsq_core as lsq
from lsq_core.common import Array, lazy
from lsq_core.curves import CURVES
from lsq_core.data.columns import Column
from lsq_core.data.selection import Selected, Selection, left_out_points, select
from lsq_core.data.simulation import Simulation
from lsq_core.inference.diagnostics import Diagnostics, rows_to_show
from lsq_core.inference.profiles import crossings
from lsq_core.models.bound import Model
from lsq_core.models.losses import LOSSES
from lsq_ui.scene.models import MODELS
from lsq_ui.scene.settings import Scene
from lsq_ui.scene.side_by_side import for_all_y, y_columns, y_groups
from lsq_ui.scene.source import Source
from lsq_ui.study.columns import Columns
from lsq_ui.study.constraints import constraints_of
from lsq_ui.study.memory import Results
from lsq_ui.study.simulated import true_coefficients, true_values
from lsq_ui.text.presentation import Presentation, presentation_of

MAX_EDITABLE_ROWS = 500


class Study:
    """Shared by all scenes that differ only in view settings, so it reads none of those."""

    def __init__(self, scene: Scene, opened: Source, simulation: Simulation | None) -> None:
        self.scene, self.opened, self.simulation = scene, opened, simulation
        self.results = Results()

    @lazy
    def columns(self) -> Columns:
        return Columns(self.opened, self.scene)

    @property
    def source(self) -> Source:
        """With its computed columns."""
        return self.columns.source

    @lazy
    def model(self) -> Model:
        return MODELS[self.scene.model].build(for_all_y(self.scene))

    @property
    def can_centre(self) -> bool:
        """Not under constraints: they are on the parameters as they are, which centring would change."""
        scene = self.scene
        return self.model.can_centre and not (scene.fixed or scene.lower or scene.upper or scene.common)

    @lazy
    def selection(self) -> Selection:
        scene = self.scene
        groups = y_groups(scene)
        return Selection(
            x=scene.x,
            y=scene.y,
            weight=scene.weight or None,
            weight_is_error=scene.weight_as == "errors" or not scene.weight,
            x_transform=None if scene.x_as == "none" else scene.x_as,
            y_transform=None if scene.y_as == "none" else scene.y_as,
            edits=scene.edits,
            keep=(scene.group, scene.keep) if scene.group else None,
            complete_rows=scene.complete,
            left_out=scene.left_out,
            centre=self.can_centre and scene.centre != "no",
            scale=scene.centre == "scale",
            time_unit=scene.time_unit,
            computed=self.columns.added,
            by=None if groups else scene.by or None,
            more_y=y_columns(scene)[1:],
            y_groups=groups,
        )

    @lazy
    def selected(self) -> Selected:
        scene = self.scene
        self.columns.check([*scene.x, scene.y, *scene.more_y, scene.by, scene.weight])
        return select(self.source.frame, self.selection, self._error_bars)

    @lazy
    def left_out_points(self) -> Selected:
        frame = self.source.frame if self.scene.left_out else self.source.frame.iloc[:0]
        bars = self._error_bars if self.scene.left_out else lambda name: None
        return left_out_points(frame, self.selection, bars, self.selected)

    def _error_bars(self, name: str) -> Column | None:
        """Counts bring their own, so the columns' lie unused meanwhile."""
        return None if LOSSES[self.scene.loss].knows_noise else self.columns.error_bars(name)

    @property
    def dropped(self) -> dict[str, int]:
        """How many rows are not in the fit, by reason: the reader's first."""
        counts = Counter(self.source.dropped)
        counts.update({reason: len(rows) for reason, rows in self.selected.dropped.items()})
        return dict(counts)

    @lazy
    def squares_problem(self) -> lsq.Problem:
        self.selected.check_weights(self.selection.weight_is_error, self.source.row_name)
        weight = "weight" if self.selected.weight else None
        weights, errors = (None, weight) if self.selection.weight_is_error else (weight, None)
        x = [f"x{index}" for index in range(len(self.selected.x))]
        x_errors = "x_errors" if self.selected.x_errors else None
        more = constraints_of(self.scene, self.model, self.selected)
        return lsq.Problem(
            self.selected.columns, x, "y", self.model, weights, errors, x_errors=x_errors, **more
        )

    @lazy
    def _posed_problem(self) -> lsq.Problem:
        if LOSSES[self.scene.loss].knows_noise:
            self.selected.check_counts(self.source.row_name)
        return self.squares_problem.with_loss(LOSSES[self.scene.loss].suited_to(self._pilot_residuals))

    def _pilot_residuals(self) -> Array:
        """Those of the absolute loss's fit, from which another loss can take the data's scale."""
        problem = self.squares_problem.with_loss(lsq.Absolute())
        try:
            pilot = self.results.get("pilot", lambda: lsq.fit(problem, self.initial))
            return np.zeros(problem.n) if pilot.is_perfect else problem.residuals(pilot.values)
        except lsq.InputError:  # the other loss may still have a minimum
            residuals = problem.residuals(problem.solver.start_values(self.initial))
            if not np.isfinite(residuals).all():
                raise
            return residuals

    @property
    def start(self) -> Array:
        """As typed, or else one that leads to the fit."""
        with suppress(lsq.InputError):
            return np.array(self.initial) if self.initial else self.fit.values
        return self._posed_problem.solver.start_values()

    @lazy
    def fit(self) -> lsq.Fit:
        return self.results.get("fit", lambda: lsq.fit(self._posed_problem, self.initial))

    @lazy
    def squares_fit(self) -> lsq.Fit | None:
        """The least-squares fit beside another loss's. An outlier can leave the squares with no minimum."""
        if LOSSES[self.scene.loss].supports_inference:
            return None
        try:
            return self.results.get("squares fit", lambda: lsq.fit(self.squares_problem, self.initial))
        except lsq.InputError:
            return None

    @property
    def problem(self) -> lsq.Problem:
        return self.fit.problem

    @property
    def initial(self) -> tuple[float, ...] | None:
        return self.scene.initial if len(self.scene.initial) == self.squares_problem.p else None

    @property
    def presentation(self) -> Presentation:
        return presentation_of(self.problem)

    @property
    def fit_name(self) -> str:
        return self.presentation.typed_fit_name if self.initial else "Best fit"

    def intervals(self, level: float) -> dict[str, Array]:
        """By method, the low and high end for each parameter. Methods that must agree are given once."""
        ends = {
            "profile": self.results.get(("crossings", level), lambda: crossings(self.fit, level)),
            "Wald": self.fit.statistics.wald(level),
        }
        return {method: ends[method] for method in self.presentation.interval_methods}

    @lazy
    def diagnostics(self) -> Diagnostics:
        return lsq.diagnose(self.fit)

    @property
    def has_curve(self) -> bool:
        """Whether the model can be drawn as y against one x."""
        return len(self.selected.x) == 1 and self.selected.x[0].levels is None

    def group_to_read(self, wanted: str) -> str | None:
        """The group whose curve is read off: the first, unless the wanted one is fitted."""
        levels = self.problem.groups.levels if self.problem.groups else ()
        return wanted if wanted in levels else next(iter(levels), None)

    @property
    def is_editable(self) -> bool:
        return self.has_curve and len(self.selected.rows) <= MAX_EDITABLE_ROWS

    @lazy
    def edited(self) -> np.ndarray:
        """Which fitted rows were moved or added by hand."""
        rows = self.selected.rows if self.scene.edits else self.selected.rows[:0]
        return np.isin(rows, [row for row, _, _ in self.scene.edits])

    @lazy
    def shown(self) -> np.ndarray:
        """The fitted rows that are drawn."""
        return rows_to_show(self.selected.x[0].values, self.selected.y.values)

    @property
    def is_plain_simulation(self) -> bool:
        """Whether the fitted columns are the simulated ones, so that the truth applies to them."""
        scene = self.scene
        is_untransformed = scene.x_as == scene.y_as == "none"
        return self.simulation is not None and (scene.x, scene.y) == (("x",), "y") and is_untransformed

    def true_curve(self, x: Array) -> Array | None:
        if not (self.simulation and self.is_plain_simulation):
            return None
        shift, scale = self.selected.x_shift
        return self.simulation.mean(x * scale + shift)

    @lazy
    def truth(self) -> Array | None:
        """The true parameters, where the model can express the true curve."""
        scene, bound = self.scene, self.squares_problem.bound
        is_altered = (
            self.squares_problem.origin or self.squares_problem.names != self.squares_problem.model_names
        )
        if not (self.simulation and self.is_plain_simulation) or is_altered:
            return None
        if scene.truth in CURVES:
            values = np.array(true_values(scene), dtype=float)
            return bound.nearest_equivalent(values, self.fit.values) if scene.model == scene.truth else None
        return true_coefficients(scene, self.simulation, bound.powers, self.selected.x_shift)
