"""A scene as the `?query#fragment` of an address: the settings that differ from its example's."""

from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import parse_qs, urlencode

from lsq_core import InputError
from lsq_ui.scene.kinds import Numbers
from lsq_ui.scene.settings import OPENING, SETTINGS, Scene, lapsing_defaults

SHARE_KEY = "shared"  # read by the browser and sent beside the link; it is no setting


def write_link(scene: Scene, only: Iterable[str] = SETTINGS) -> str:
    """The link to a scene, or to `only` these of its settings."""
    usual = vars(OPENING[scene.data]) | lapsing_defaults(scene)
    query: list[tuple[str, str]] = []
    fragment: list[tuple[str, str]] = []
    for name in only:
        value = getattr(scene, name)
        if value != usual[name] or name == "step" or (name == "data" and value != Scene.data):
            setting = SETTINGS[name]
            part = fragment if setting.in_fragment else query
            part.extend((name, text) for text in setting.kind.texts(value))
    link = f"?{urlencode(query, safe=',:*/^()')}"
    return f"{link}#{urlencode(fragment, safe=',:')}" if fragment else link


def read_link(link: str) -> tuple[Scene, list[str]]:
    """The scene, and a sentence for each part of the link that was ignored."""
    given = parse_qs(link.removeprefix("?").replace("#", "&"), keep_blank_values=True)
    given.pop(SHARE_KEY, None)
    values, ignored = {}, []
    for name, texts in given.items():
        if name not in SETTINGS:
            ignored.append(f"“{name[:30]}” is not a setting.")
            continue
        kind = SETTINGS[name].kind
        try:
            values[name] = kind.parse(",".join(texts).split(",") if isinstance(kind, Numbers) else texts)
        except InputError as error:
            ignored.append(f"“{name}={texts[0][:30]}”: {error}")
    scene = replace(OPENING[values.get("data", Scene.data)], **values)
    return replace(scene, **lapsing_defaults(scene) | values), ignored
