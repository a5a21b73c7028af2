"""What a tab asks: a scene's link, edits to it, and the keys to its file."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

from lsq_ui.scene.links import read_link
from lsq_ui.study.finder import FileKeys, StudyFinder
from lsq_ui.study.resources import Resources
from lsq_ui.views.context import Context

_NARROWEST, _SMALLEST, _LARGEST = 1e-14, 1e-250, 1e140  # what floating point can still divide into ticks
MOST_EDITS = 500  # they pile up while the server is away
Key = Annotated[str, Field(max_length=100)]
Texts = Annotated[list[Annotated[str, Field(max_length=5_000)]], Field(max_length=100)]
Edit = tuple[Key, Texts]  # a setting or an action, and its value
Window = Annotated[list[tuple[FiniteFloat, FiniteFloat]], Field(max_length=2)]


def _can_be_drawn(low: float, high: float) -> bool:
    return high - low > _NARROWEST * abs(low) + _SMALLEST and max(-low, high) < _LARGEST


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    link: Annotated[str, Field(max_length=300_000)] = ""
    edits: Annotated[list[Edit], Field(max_length=MOST_EDITS)] = []
    moving: bool = False
    frames: Annotated[dict[Key, Window], Field(max_length=50)] = {}
    upload: Annotated[str, Field(max_length=300)] = ""  # up to three keys
    shared: Key = ""
    top_row: Annotated[int, Field(ge=0, lt=2**31)] = 0  # the first that the table shows
    number: Annotated[int, Field(ge=0, lt=2**53)] = 0  # the tab's own count, which the answer repeats

    @model_validator(mode="after")
    def _drop_empty_frames(self) -> Self:
        """Frames are only a wish to keep the axes still, so an unusable one is no error."""
        self.frames = {
            name: window
            for name, window in self.frames.items()
            if all(_can_be_drawn(*span) for span in window)
        }
        return self

    def open(self, resources: Resources, patient: bool = False) -> tuple[Context, list[str]]:
        """The link's scene, and what was ignored in reading it."""
        scene, ignored = read_link(self.link)
        return Context(
            scene,
            StudyFinder(resources, FileKeys(self.upload, self.shared)),
            self.moving,
            patient,
            self.frames,
        ), ignored
