"""The left column of Fit my data: the table, its column tools, and how a file was read.

Its grid is dash-ag-grid's. Dash would send that bundle to every visitor if the layout held the component, so
assets/js/table/ mounts it when Fit my data is first shown.
"""

from dash.development.base_component import Component

from lsq_ui.page.components import Markup
from lsq_ui.text.markup import render


def table_panel() -> Component:
    return Markup(id="table-panel", html=str(render("table.html", "panel")))
