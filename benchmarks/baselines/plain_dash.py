"""Baseline: the grid-search lesson in Dash, written the way the Dash tutorial teaches.

gunicorn --workers 2 --threads 4 --bind 127.0.0.1:PORT plain_dash:server
"""

import numpy as np
import pandas  # noqa: F401  Plotly imports it lazily, which races between threads.
import plotly.express as px
from dash import Dash, Input, Output, dcc, html

PLOTS = ["scatter", "surface", "profile0", "profile1"]
B0, B1 = np.linspace(10, 50, 200), np.linspace(5, 15, 200)

app = Dash(__name__)
server = app.server
app.layout = html.Div(
    [
        dcc.Slider(6, 14, 0.01, value=10, id="slope", updatemode="drag", marks=None),
        html.Div(
            [dcc.Graph(id=name, style={"width": 600, "height": 300}) for name in PLOTS],
            style={"display": "flex", "flexWrap": "wrap"},
        ),
    ]
)


@app.callback([Output(name, "figure") for name in PLOTS], Input("slope", "value"))
def redraw(slope):
    rng = np.random.default_rng(4)
    x = rng.uniform(0, 25, 30)
    y = 20 + slope * x + rng.normal(0, 20, 30)
    ssq = ((y - B0[None, :, None] - B1[:, None, None] * x) ** 2).sum(axis=-1)
    scatter = px.scatter(x=x, y=y).add_scatter(x=[0, 25], y=np.polyval(np.polyfit(x, y, 1), [0, 25]))
    surface = px.imshow(ssq, x=B0, y=B1, origin="lower", aspect="auto")
    zoom = [ssq.min(), 1.2 * ssq.min()]
    profiles = [px.scatter(x=b.ravel(), y=ssq.ravel(), range_y=zoom) for b in np.meshgrid(B0, B1)]
    return [scatter, surface, *profiles]
