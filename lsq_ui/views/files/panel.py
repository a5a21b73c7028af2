"""The panel that shows an uploaded file and how it was read."""

import lsq_core as lsq
from lsq_core.data.reading import CHOICES, error_columns
from lsq_core.data.reading.report import STRAYS_REMARK
from lsq_ui.scene.settings.general import UPLOAD
from lsq_ui.study.files.preview import preview
from lsq_ui.text.markup import render
from lsq_ui.views.context import Context

_PLAIN_NOTES = ("Header: line", "Separator:", "Encoding:", "Decimal mark: point.")
_ROWS_FOR_ENCODING = 20  # whose letters may show a wrong one


def file_preview(context: Context) -> str:
    """As HTML. It needs no fit, so it can stand beside a refusal."""
    study = context.study
    try:
        dropped = study.selected.dropped
    except lsq.InputError:
        dropped = {}
    is_own = not context.finder.keys.shared and study.source.can_be_reread
    cells = preview(study.source)
    return render(
        "file.html", "preview", study.source, cells, dropped, CHOICES, is_own, _unused_bars(context)
    )


def _unused_bars(context: Context) -> tuple[str, str] | None:
    """y's error bars and the first row that lacks one, if the fit goes without them."""
    scene, source = context.scene, context.study.source
    if scene.weight or scene.y in dict(scene.bars) or not (bars := error_columns(source.frame).get(scene.y)):
        return None
    lacking = (source.frame[scene.y].notna() & ~(source.frame[bars] > 0)).to_numpy()
    return (bars, source.row_name(int(lacking.argmax()))) if lacking.any() else None


def how_it_was_read(context: Context) -> str:
    """As HTML, for under the table of Fit my data."""
    scene, source = context.scene, context.study.source
    if scene.data != UPLOAD:
        return ""
    table, is_own = source.original.table, context.finder.owns(scene)
    # Those that anyone would assume, and those on cells that the grid marks, need not stand out.
    notes = (
        [note for note in table.notes if not note.startswith(_PLAIN_NOTES) and STRAYS_REMARK not in note]
        if table
        else []
    )
    cells = preview(source.original, range(_ROWS_FOR_ENCODING)) if table else None
    return render("file.html", "folded", source, notes, cells, CHOICES, is_own, _unused_bars(context))
