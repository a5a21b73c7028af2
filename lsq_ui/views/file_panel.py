"""The panel that shows an uploaded file and how it was read."""

import lsq_core as lsq
from lsq_core.data.reading import CHOICES
from lsq_ui.study.preview import preview
from lsq_ui.text.markup import render
from lsq_ui.views.context import Context


def file_preview(context: Context) -> str:
    """As HTML. It needs no fit, so it can stand beside a refusal."""
    study = context.study
    try:
        dropped = study.selected.dropped
    except lsq.InputError:
        dropped = {}
    is_own = not context.finder.keys.shared
    return render("file.html", "preview", study.source, preview(study.source), dropped, CHOICES, is_own)
