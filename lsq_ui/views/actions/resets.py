"""The user's work that an edit has left meaningless, so that the page can say so and offer it back."""

from collections.abc import Collection

from lsq_ui.scene.settings import FITTED, OPENING, SETTINGS, Scene, lapsing_defaults

# Other actions, such as Start again, clear things because that is what they are for.
_WITH_SIDE_EFFECTS = {*FITTED, "across", "up", "span", "new_sample", "swap", "toggle_x"}
# The page sets these by itself, or they only choose what is looked at.
_NO_WORK = {"window", "passes", "guess", "across", "up"}
_WORK = (
    *("edits", "left_out", "pins", "fixed", "lower", "upper", "common"),
    *(name for name, setting in SETTINGS.items() if setting.lapses and name not in _NO_WORK),
)


def reset_by(edited: Collection[str], old: Scene, new: Scene) -> list[str]:
    """The labels of what had been set in `old` and is gone from `new`, though no edit named it."""
    is_another_file = new.file not in ("", old.file)  # the old one may be gone
    if is_another_file or _WITH_SIDE_EFFECTS.isdisjoint(edited):
        return []
    had, has = _work_in(old), _work_in(new)
    gone = [name for name in had if name not in (*has, *edited) and getattr(old, name) != getattr(new, name)]
    return list(dict.fromkeys(SETTINGS[name].label for name in gone))


def _work_in(scene: Scene) -> list[str]:
    usual = vars(OPENING[scene.data]) | lapsing_defaults(scene)
    return [name for name in _WORK if getattr(scene, name) != usual[name]]
