"""The Share dialog's QR code, and its warning about a link that no one else can open."""

import ipaddress
from urllib.parse import urlsplit

import segno
from dash import html
from dash.development.base_component import Component

_LONGEST_SCANNABLE = 1_200  # characters; a denser code does not scan from across a room


def _is_loopback(link: str) -> bool:
    host = ""
    try:
        host = urlsplit(link).hostname or ""
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def share_panel(address: str) -> list[Component]:
    parts: list[Component] = []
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
