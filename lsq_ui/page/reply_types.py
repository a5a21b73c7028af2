"""What the server tells the browser. `python -m tests.typedefs` writes assets/js/reply.js from these."""

from typing import Annotated, Any, NotRequired, TypedDict

from lsq_ui.views.controls import Control
from lsq_ui.views.files.table import GridColumn, GridRow, GridTable, GridWindow  # noqa: F401  For the typedefs.

# The annotation names a type in assets/js/types.d.ts.
PackedFigure = Annotated[dict[str, Any], "Figure"]
PackedReplay = Annotated[dict[str, Any], "ReplayData"]


class AreaReply(TypedDict):
    """One of the page's three areas. `tabs` and `html` are HTML."""

    plots: list[PackedFigure]
    tabs: str
    html: str


class UndoStep(TypedDict):
    """An edit that Undo can take back: the links around it, and its row and column's id if it has any."""

    before: str
    after: str
    cell: list[str]


class Reply(TypedDict):
    """A scene, and all that the page shows of it. A drag's frame leaves out what is not required."""

    link: str
    step: str
    title: str
    file: str  # the tag of the scene's upload
    problems: dict[str, str]  # by the name of the edit that was refused
    ignored: list[str]  # sentences about parts of the link
    tall: bool
    areas: dict[str, AreaReply]
    result: str
    notice: str
    frames: dict[str, list[tuple[float, float]]]  # the axes' ranges, for the next question to hold still
    coarse: bool  # patience would give a finer picture
    retry: bool  # the store of uploads is away
    replay: NotRequired[PackedReplay]
    table: NotRequired[GridTable]  # in Fit my data, if there is one
    steps: NotRequired[list[UndoStep]]
    reset: NotRequired[list[str]]  # the labels of the user's work that the edits cleared
    credit: NotRequired[str]
    controls: NotRequired[dict[str, list[Control]]]  # by the sidebar's section


class Answer(TypedDict):
    """A reply at rest, and what it answers. There is no reply if the question needs patience."""

    number: int
    edited: list[str]  # the names of the edits
    reply: Reply | None
