"""How a script gets the scene's rows: simulated, written out, or read from the data CSV."""

import numpy as np

from lsq_core import Formula
from lsq_core.common import Array, lazy
from lsq_core.curves import CURVES
from lsq_core.data.categories import in_category
from lsq_core.data.columns import Column, read_column
from lsq_core.data.selection import GAP_ELSEWHERE, LEFT_OUT, REMOVED, ZERO_WEIGHT
from lsq_ui.export.changes import changes_by_row
from lsq_ui.export.literals import decimal
from lsq_ui.scene.settings import Scene
from lsq_ui.study.simulated import true_values
from lsq_ui.study.study import Study

MAX_WRITTEN_ROWS = 3_000
_LINE = Formula("a + b*x")


def true_curve(scene: Scene, language: str) -> str:
    """The simulated curve with its numbers in place, as "r", "python" or "text"."""
    formula = CURVES.get(scene.truth, _LINE)
    return formula.source(
        language, dict(zip(formula.parameters, map(decimal, true_values(scene)), strict=True))
    )


class ScriptData:
    """Columns go by fixed variable names, so a file's own names are only ever strings and comments."""

    table: object = None  # where the script first holds the columns by their own names

    def __init__(self, study: Study) -> None:
        self.study, self.selection, self.selected = study, study.selection, study.selected
        count = len(self.selection.x)
        self.predictors = ["x"] if count == 1 else [f"x{k}" for k in range(1, count + 1)]
        self.weight = None
        if self.selected.weight:
            self.weight = "error" if self.selection.weight_is_error else "weight"
        self.x_error = "x_error" if self.selected.x_errors else None
        self.noise = [*filter(None, [self.weight, self.x_error])]
        self.variables = [*self.predictors, "y", *self.noise, *(["group"] if self.selected.group else [])]
        self.fitted = dict(zip(self.variables, self.selected.columns.values(), strict=True))
        self.numeric = [name for name, column in self.fitted.items() if column.levels is None]
        self.origin = "simulated" if study.simulation else "written"
        if not study.simulation and len(study.source.frame) > MAX_WRITTEN_ROWS:
            self.origin = "file"

    @lazy
    def raw(self) -> dict[str, Column]:
        """As parsed, before any transform."""
        names = [*self.selection.x, self.selection.y, self.selection.weight or ""]
        frame = self.study.source.frame
        return {
            variable: read_column(frame, name, self.selection.time_unit)
            for variable, name in zip(self.variables, names, strict=False)
        }

    @property
    def written(self) -> dict[str, Column]:
        return self.raw | {"kind": self.kinds} if self.selection.keep else self.raw

    @property
    def kinds(self) -> Column:
        """The column by which rows are kept."""
        assert self.selection.keep
        name, kept = self.selection.keep
        source = self.study.source
        levels = tuple(dict.fromkeys([*source.categories.get(name, []), kept]))
        codes = np.full(len(source.frame), np.nan)
        for code, level in enumerate(levels):
            codes[in_category(source.frame[name], level)] = code
        return Column(name, codes, levels)

    @property
    def transforms(self) -> dict[str, str]:
        wanted = dict.fromkeys(self.predictors, self.selection.x_transform) | {
            "y": self.selection.y_transform
        }
        return {name: transform for name, transform in wanted.items() if transform and name in self.numeric}

    @property
    def transformed_bars(self) -> list[tuple[str, str]]:
        """Error bars, each with the variable whose transform they follow."""
        pairs = [("error", "y"), ("x_error", "x")]
        return [(bars, name) for bars, name in pairs if bars in self.noise and name in self.transforms]

    @property
    def changes(self) -> list[str]:
        row_name = self.study.source.row_name
        return [f"{row_name(row)}: {note}" for row, note in changes_by_row(self.study).items()]

    @property
    def centred(self) -> list[str]:
        return [name for name in self.predictors if self.selection.centre and name in self.numeric]

    @property
    def has_gaps(self) -> bool:
        return any(why.startswith("no value") or why.endswith("undefined") for why in self.selected.dropped)

    @property
    def has_zero_weights(self) -> bool:
        return ZERO_WEIGHT in self.selected.dropped

    def dropped(self, by_hand: bool) -> dict[str, np.ndarray]:
        """Row numbers from 1, for reasons that the columns in use do not show."""
        reasons = (REMOVED, LEFT_OUT) if by_hand else (GAP_ELSEWHERE,)
        return {why: np.unique(rows) + 1 for why, rows in self.selected.dropped.items() if why in reasons}

    @property
    def left_out(self) -> np.ndarray:
        return self.dropped(by_hand=True).get(LEFT_OUT, np.empty(0))

    @property
    def shows_left_out(self) -> bool:
        return False

    @property
    def file_has_unfitted_rows(self) -> bool:
        return bool(len(self.left_out) or self.study.source.changed)

    def edits(self, added: bool) -> Array:
        """Row numbers from 1, x and y, of the points that were moved or added and are still fitted."""
        size = len(self.study.source.frame)
        latest = {row: (row + 1, x, y) for row, x, y in self.selection.edits if (row >= size) == added}
        rows = np.intersect1d([*latest] if self.study.has_curve else [], self.selected.rows)
        return np.array([latest[row] for row in rows]).reshape(-1, 3).T

    @property
    def is_as_simulated(self) -> bool:
        """Whether the simulated x and y are fitted untouched, so that no table is needed."""
        untouched = not (self.weight or self.selected.dropped or self.selection.edits or self.centred)
        return self.study.is_plain_simulation and untouched

    @property
    def checksum(self) -> float:
        """Tells this scene's data CSV from another's."""
        return float(sum(np.abs(self.fitted[name].values).sum() for name in self.numeric))
