"""The Share dialog's link and QR code."""

import ipaddress
from typing import Any
from urllib.parse import urlsplit

import segno
from dash import Dash, Input, Output, html
from dash.exceptions import PreventUpdate

from lsq_ui.config import Config

_LONGEST_SCANNABLE = 1_200  # characters; a denser code does not scan from across a room


def _is_loopback(link: str) -> bool:
    host = ""
    try:
        host = urlsplit(link).hostname or ""
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def share_panel(address: str, config: Config) -> list[Any]:
    if config.public_url:
        address = f"{config.public_url.rstrip('/')}/?{address.partition('?')[2]}"
    parts: list[Any] = [html.Output(address, id="share-link", tabIndex=0)]
    if _is_loopback(address):
        parts.append(
            html.P(
                [
                    "Others cannot open this link, because its address means "
                    "“this computer”. To serve the room, run ",
                    html.Code("lsq-explorer --host 0.0.0.0"),
                    " and open the network address that it prints.",
                ],
                className="caution",
            )
        )
    if len(address.encode()) > _LONGEST_SCANNABLE:
        return [*parts, html.P("This scene is too long for a QR code. Send the link instead.")]
    code = segno.make(address, error="l", micro=False).svg_data_uri(light="#fff", border=3, omitsize=True)
    return [*parts, html.Img(src=code, alt="QR code of the link", id="share-code")]


def add_share_callback(app: Dash, config: Config) -> None:
    @app.callback(
        Output("share-panel", "children"), Input("share-address", "data"), prevent_initial_call=True
    )
    def show_share(address: str) -> list[Any]:
        if not isinstance(address, str) or not address:
            raise PreventUpdate
        return share_panel(address, config)
