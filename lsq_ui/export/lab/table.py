"""A script's table in the user's own names: its measured columns, the computed ones, and their error bars."""

from collections.abc import Iterator

from lsq_core import InputError
from lsq_core.data.categories import read_groups
from lsq_core.data.columns import Column, read_column
from lsq_ui.export.literals import Language
from lsq_ui.export.script_data import ScriptData
from lsq_ui.study.columns import error_size
from lsq_ui.study.study import Study

_SHEET = "sheet"
_OWN_NAMES = ("row", "formula")
_LONGEST_FORMULA = 4_000  # characters, with the formulas that it uses written into it


class LabTable:
    """Columns are noted as they are asked for, so that the script holds only those that it uses."""

    def __init__(self, data: ScriptData, language: Language) -> None:
        self._data, self._language = data, language
        self._columns, self._frame = data.study.columns, data.study.source.frame
        self._variables = language.variables(map(str, self._frame), _OWN_NAMES)
        self._used: set[str] = set()
        self.written: dict[str, Column] = {}
        # By variable: a formula in measured columns, and their error bars.
        self.carried: dict[str, tuple[str, dict[str, str]]] = {}
        selection = data.selection
        self.parts = [dict(self._roles(y)) for y in (selection.y, *selection.more_y)]

    def _roles(self, y: str) -> Iterator[tuple[str, str]]:
        """Each of the script's variables, with its source in the table."""
        data, selection = self._data, self._data.selection
        yield from zip(data.predictors, map(self._cells, selection.x), strict=True)
        yield "y", self._cells(y)
        if data.weight:
            yield data.weight, self._cells(selection.weight) if selection.weight else self._bars(y)
        if data.x_error:
            yield data.x_error, self._bars(selection.x[0])
        if selection.more_y_are_groups:
            yield (
                "group",
                self._language.literal(selection.y_groups[(selection.y, *selection.more_y).index(y)]),
            )
        elif selection.by:
            yield "group", self._categories(read_groups(self._frame, selection.by))
        if selection.keep:
            yield "kind", self._categories(data.kinds)

    def _cells(self, name: str) -> str:
        variable = self._variables[name]
        if name not in self._used:
            self._used.add(name)
            if name in self._columns.computed:
                for used in self._columns.computed[name].used:
                    self._cells(used)
            else:
                self.written[variable] = read_column(self._frame, name, self._data.selection.time_unit)
        return self._language.column(_SHEET, variable)

    def _categories(self, column: Column) -> str:
        """A column read as groups, which may be in use as numbers too."""
        if self._frame[column.name].dtype.kind not in "fiuM":
            return self._cells(column.name)
        variable = self._new_variable(f"{self._variables[column.name]}_group")
        self.written[variable] = column
        return self._language.column(_SHEET, variable)

    def _new_variable(self, wanted: str) -> str:
        return self._language.variables([wanted], self._variables.values())[wanted]

    def _bars(self, name: str) -> str:
        given = self._columns.given_bars.get(name)
        if given is None:
            measured: dict[str, str] = {}
            variable = self._new_variable(f"{self._variables[name]}_error")
            self.carried[variable] = self._in_measured_columns(name, measured), measured
            return self._language.column(_SHEET, variable)
        if given in self._frame:
            return self._cells(given)
        size, is_percentage = error_size(given)
        number = self._language.literal(size)
        return f"{number} / 100 * abs({self._cells(name)})" if is_percentage else number

    def _in_measured_columns(self, name: str, measured: dict[str, str]) -> str:
        """A computed column's formula. The columns in it that have error bars are added to `measured`."""
        expression, terms = self._columns.computed[name], {}
        for used in expression.used:
            terms[used] = self._cells(used)
            if used in self._columns.given_bars:
                measured[self._variables[used]] = self._bars(used)
            elif self._columns.error_bars(used):
                terms[used] = f"({self._in_measured_columns(used, measured)})"
        if len(source := expression.source(self._language.name, terms)) > _LONGEST_FORMULA:
            raise InputError(f"“{name}” is too deeply computed for a script. Export the CSV files instead.")
        return source

    @property
    def computed(self) -> list[tuple[str, str, str]]:
        """The variable, name and source of each, in an order that can be run."""
        cells = {name: self._cells(name) for name in self._used}
        return [
            (self._variables[name], name, expression.source(self._language.name, cells))
            for name, expression in self._columns.computed.items()
            if name in self._used
        ]

    @property
    def with_gaps(self) -> list[str]:
        """Computed columns that are undefined somewhere, which must not be carried on as infinity."""
        return [variable for variable, name, _ in self.computed if self._frame[name].isna().any()]


class LabData(ScriptData):
    def __init__(self, study: Study, language: Language) -> None:
        super().__init__(study)
        if self.selection.more_y and self.selection.edits and self.origin != "file":
            raise InputError(
                "A script cannot hold points moved by hand beside several y columns. "
                "Undo the moves, or export the CSV files."
            )
        self.table = LabTable(self, language)

    @property
    def is_as_simulated(self) -> bool:
        return False

    @property
    def shows_left_out(self) -> bool:
        return self.study.has_curve and len(self.left_out) > 0
