"""The page's fixed parts. The sections and areas in it are filled by the callbacks."""

import json
from dataclasses import asdict
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component
from markupsafe import escape

from lsq_ui.config import Config
from lsq_ui.page.components import Canvases, Markup, attributes
from lsq_ui.page.table import table_panel
from lsq_ui.page.widgets import button_id
from lsq_ui.scene.settings.general import STEP_LABELS, WORKSPACE
from lsq_ui.scene.tours import Tours
from lsq_ui.text.glossary import GLOSSARY
from lsq_ui.text.keys import KEYS
from lsq_ui.text.markup import edits_json, render

TITLE = "Least Squares Explorer"
AREAS = {"data": "data-plots", "side": "side-plots", "below": "profiles"}  # and the id of their plots
_WELCOME = "See how a line is fitted: the best has the least sum of squares (SSQ) of its gaps to the points."
_EXPORTS = {
    "report": "Report (HTML)",
    "r": "R script",
    "python": "Python script",
    "data": "Data with residuals (CSV)",
    "coefficients": "Coefficients (CSV)",
    "grid": "Grid (CSV)",
}


def _box(*parts: Any, **props: Any) -> Component:
    """Dash would otherwise count, and render again, at every click inside a Div that has an id."""
    return html.Div(list(parts), disable_n_clicks=True, **props)


def _command(label: Any, command: str, spoken: str = "", **more: Any) -> Component:
    named = attributes(aria_label=spoken, title=spoken) if spoken else {}
    return html.Button(label, **attributes(data_command=command), **named, **more)


def _step_button(name: str, row: str = "steps", label: str = "", **marks: str) -> Component:
    edits = attributes(data_edits=edits_json(step=name), **marks)
    return html.Button(label or STEP_LABELS[name], button_id(row, name), **edits)


def _header() -> Component:
    modes = [_command("Learn", "learn", id="learn"), _step_button(WORKSPACE)]
    steps = [_step_button(name, data_step=name) for name in STEP_LABELS if name != WORKSPACE]
    rare = [
        _command("Export", "export", className="in-learn"),
        _command("Share", "share"),
        _command("New table", "new-table", className="in-learn"),
        _command("Tours", "tours", className="in-fit"),
        _command("Light or dark theme", "theme"),
        _command("Keys", "keys"),
    ]
    tools = [
        _command("New table", "new-table", className="in-fit primary"),
        _command("Open", "choose-file", className="in-fit"),
        _command("Save", "save", className="in-fit"),
        _command("Export", "export", className="in-fit"),
        _command("Tours", "tours", className="in-learn"),
        _command("Present", "present", id="present"),
        _command(["?", html.Span(" Manual", className="on-phone")], "manual", "Manual"),
        _box(*rare, id="menu"),
    ]
    options = [html.Option(label, value=name) for name, label in STEP_LABELS.items()]
    return html.Header(
        [
            _command("Skip to the plots", "skip", id="skip"),
            html.H1(TITLE),
            _box(*modes, id="modes", role="group", **attributes(aria_label="Mode")),
            html.Nav(steps, className="in-learn", **attributes(aria_label="Steps")),
            html.Select(options, id="step-menu", disable_n_clicks=True, **attributes(aria_label="Step")),
            _command("⋯", "menu", "Menu", id="menu-button", **attributes(aria_expanded="false")),
            html.Div(tools, className="tools"),
        ]
    )


def _welcome() -> Component:
    ways_on = [
        _step_button("guess", "welcome", "Start with a guess", className="primary"),
        _step_button(WORKSPACE, "welcome"),
    ]
    line = Markup(id="welcome-line", html=escape(_WELCOME))
    return _box(line, *ways_on, id="welcome", hidden=True, role="region", **attributes(aria_label="Welcome"))


def _tip() -> Component:
    terms = json.dumps([asdict(term) | {"title": term.title} for term in GLOSSARY.values()])
    return _box(id="meaning", role="tooltip", hidden=True, **attributes(data_terms=terms))


def _section(name: str, title: str, *more: Component) -> Component:
    folded = _fold(f"{name}-more", f"More {name} settings")
    parts = [html.H2(title, className="unseen"), _box(id=f"{name}-controls"), *more, folded]
    return html.Section(parts, id=f"{name}-section", disable_n_clicks=True)


def _sidebar(config: Config) -> Component:
    limits = (
        f"CSV, TSV, TXT, DAT, xlsx, xls or ods, up to {config.max_upload_mb:g} MB "
        f"and {config.max_rows:,} rows. Or drop it on the page, or paste its cells."
    )
    upload = html.Div(
        [
            _command("Open your file…", "choose-file", title=limits),
            html.Span("or drop it here"),
        ],
        id="upload",
        className="in-learn",
        **attributes(data_max_bytes=str(config.limits.max_bytes)),
    )
    step = html.Section(
        [
            html.H2(id="step-title", children="Step"),
            _box(id="step-controls"),
            _fold("step-more", "More for this step"),
        ],
        id="step-section",
        disable_n_clicks=True,
    )
    table = _box(table_panel(), id="table-slot", className="in-fit")
    sections = [
        _section("data", "Data", upload),
        _section("model", "Model"),
        step,
        table,
        Markup(id="credit"),
    ]
    return html.Aside(sections, **attributes(aria_label="Controls"))


def _area(name: str, *first: Component) -> Component:
    parts = [
        *first,
        Markup(id=f"{name}-tabs", className="tabs"),
        _box(id=AREAS[name], className="plots"),
        Markup(id=f"{name}-panel", className="panel"),
    ]
    return _box(*parts, id=f"{name}-area", className="area")


def _fold(name: str, summary: str, **props: Any) -> Component:
    parts = [html.Summary(summary), _box(id=f"{name}-controls")]
    return html.Details(parts, id=name, disable_n_clicks=True, **props)


def _player() -> Component:
    scrubber = dcc.Input("1000", "range", id="scrub", min=0, max=1000, step=1)
    return html.Div(
        [
            _command("Play", "play", id="play", className="primary"),
            _command("‹", "step-back", "One step back"),
            _command("›", "step-forward", "One step forward"),
            html.Label([html.Span("Position", className="unseen"), scrubber]),
            _command("1×", "speed", id="speed", title="Speed"),
        ],
        id="player",
        role="group",
        **attributes(aria_label="Player"),
    )


def _dialog(name: str, title: str, *parts: Any) -> Component:
    heading = html.Div([html.H2(title, id=f"{name}-title"), _command("Close", "close")], className="heading")
    return html.Dialog([heading, *parts], id=f"{name}-dialog", **attributes(aria_labelledby=f"{name}-title"))


def _keys_table() -> Component:
    """As one component, because Dash visits every component at each change of any."""
    return Markup(id="keys-table", html=render("manual.html", "keys_table", KEYS))


def _dialogs(tours: Tours, config: Config) -> list[Component]:
    tour_buttons = [
        html.Button(
            f"{tour.title} ({len(tour.stops)} stops)", **attributes(data_link=tours.link(name, 1) or "")
        )
        for name, tour in tours.all.items()
    ]
    consent = html.Div(
        [
            html.P(
                "This scene uses your file, which only this tab can open. "
                "Sharing it lets anyone with the link see every column, until you stop or it expires, "
                f"{config.upload_hours:g} hours after its upload or last edit."
            ),
            _command("Yes, share my file", "share-file", className="primary"),
        ],
        id="share-consent",
    )
    granted = html.Div(
        [html.P(id="share-expiry"), _command("Stop sharing", "unshare-file")], id="share-granted"
    )
    link = html.Div(
        [
            html.Output(id="share-link", tabIndex=0, **attributes(data_public_url=config.public_url or "")),
            html.Div(id="share-panel"),
            _command("Copy link", "copy-link", id="copy-link"),
        ],
        id="share-open",
    )
    waiting = html.P(id="share-waiting", role="status")
    exports = [html.Button(label, **attributes(data_export=name)) for name, label in _EXPORTS.items()]
    return [
        _dialog("tours", "Guided tours", html.Div(tour_buttons, className="choices")),
        _dialog("share", "Share this scene", waiting, consent, granted, link, dcc.Store(id="share-address")),
        _dialog(
            "export",
            "Take it home",
            html.Div(id="figure-export"),
            html.Div(exports, className="choices"),
            html.P(id="export-note", role="status"),
        ),
        _dialog("keys", "Keys", _keys_table(), _command("", "letters", id="letters")),
        _dialog("file", "This file needs your help", html.Div(id="file-trouble")),
    ]


def build_layout(tours: Tours, config: Config) -> Component:
    curve = _box(_box(id="curve-controls"), _fold("curve-more", "More model settings"), className="in-fit")
    main = html.Main(
        [
            _area("data"),
            _area("side", curve),
            Markup(id="result"),
            html.Div(id="position"),
            _area("below"),
            _fold("handed-in", "Figure: title, axes, equation and bands", className="in-fit"),
            html.Footer([Markup(id="notice"), _player()]),
        ]
    )
    status = [
        html.Div(id="status", role="status"),
        html.Div(id="spoken", className="unseen", **attributes(aria_live="polite")),
    ]
    unseen = [
        dcc.Location("address", refresh=False),
        *(dcc.Store(name) for name in ("question", "gesture", "uploaded", "again")),
        _box(id="graphs", hidden=True),  # each is shown in its plot
        Canvases(id="canvases"),
    ]
    parts = [_header(), _welcome(), _sidebar(config), main, _tip()]
    return _box(*parts, *status, *_dialogs(tours, config), *unseen, id="page")
