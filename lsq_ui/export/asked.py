"""The values that a scene asks of its fit, as the page finds them."""

from collections.abc import Callable
from statistics import fmean
from typing import TypeVar

from lsq_core import InputError
from lsq_core.inference.answers.estimate import Estimate
from lsq_ui.export.literals import decimal
from lsq_ui.views.context import Context

_Found = TypeVar("_Found")


class Asked:
    """One that cannot be had is missing, with its reason in `refusals`."""

    def __init__(self, context: Context) -> None:
        scene, fit = context.scene, context.study.fit
        self.group = context.study.group_to_read(scene.read_group)
        self.refusals: list[str] = []
        self.expressions = {  # by label: the text, and the group that it is worked out for
            text if group is None else f"{text} for {group}": (text, group)
            for text in scene.derive
            for group in fit.answers.groups_meant(text)
        }
        derived = {label: self._attempt(label, fit.derive, *each) for label, each in self.expressions.items()}
        self.derived = {text: found for text, found in derived.items() if found is not None}
        self.y_at = self.x_at = None
        self.height = fmean(scene.x_at or [0])
        self.y_label = f"y at x = {' '.join(map(decimal, scene.y_at))}"
        self.x_label = f"x at y = {' '.join(map(decimal, scene.x_at))}"
        if scene.y_at and context.study.has_curve:
            self.y_at = self._attempt(self.y_label, fit.y_at, scene.y_at[0], self.group)
        if scene.x_at and context.study.has_curve:
            self.x_at = self._attempt(self.x_label, fit.x_at, scene.x_at, self.group)

    @property
    def found(self) -> list[tuple[str, Estimate]]:
        """Each with its label."""
        read = [(self.y_label, self.y_at), (self.x_label, self.x_at)]
        return [*self.derived.items(), *((label, each) for label, each in read if each is not None)]

    def _attempt(self, question: str, find: Callable[..., _Found], *arguments: object) -> _Found | None:
        try:
            return find(*arguments)
        except InputError as refusal:
            self.refusals.append(f"{question}: {refusal}")
            return None
