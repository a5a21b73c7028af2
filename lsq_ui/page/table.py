"""The left column of Fit my data: the table, its column tools, and how a file was read."""

from dash import html
from dash.development.base_component import Component


def table_panel() -> Component:
    return html.Section(id="table-panel", disable_n_clicks=True)
