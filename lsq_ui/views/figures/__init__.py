"""Figures as plain descriptions. In the browser both Plotly and the canvas painter draw from them."""
