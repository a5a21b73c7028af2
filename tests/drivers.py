"""Firefox and WebKit as the system installs them, driven by the commands of W3C WebDriver.

Playwright needs its own builds of these two. Firefox takes the commands itself, over Marionette.

    with firefox({"dom.storage.enabled": False}) as browser:
        browser.open(site.url)
        browser.reads("9.511")
"""

import base64
import json
import os
import shutil
import signal
import socket
import time
from contextlib import contextmanager

import requests

from tests.harness import Server, unavailable

PATIENCE_SECONDS = 60
WINDOW = {"width": 1280, "height": 900}
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # the standard's key for a reference to an element


class DriverError(Exception):
    pass


class Browser:
    """`send(command, **parameters)` carries out a command, by its name in Marionette."""

    def __init__(self, send, downloads):
        self.send, self.downloads = send, downloads
        send("SetWindowRect", **WINDOW)

    def open(self, url):
        self.send("Navigate", url=url)

    def evaluate(self, function, *arguments):
        """Calls a JavaScript function in the page, and awaits its result."""
        return self.send("ExecuteScript", script=f"return ({function})(...arguments)", args=arguments)

    def wait_for(self, function, *arguments):
        return wait_until(lambda: self.evaluate(function, *arguments), f"{function} of {arguments}")

    def find(self, selector):
        """The element, once it is shown."""
        return self.wait_for(
            "css => [...document.querySelectorAll(css)].find(each => each.getClientRects().length)", selector
        )

    def reads(self, text, selector="#result"):
        self.wait_for(
            "(css, text) => document.querySelector(css)?.textContent.includes(text)", selector, text
        )

    def click(self, selector):
        self.send("ElementClick", id=self.find(selector)[_ELEMENT])

    def choose_file(self, path):
        picker = self.wait_for("() => document.querySelector('input[type=file]')")
        self.send("ElementSendKeys", id=picker[_ELEMENT], text=str(path))

    def press_and_move(self, selector, across, down):
        """Presses the mouse at an element's middle, and moves it this many pixels without letting go."""
        self._use_mouse(
            {"type": "pointerMove", "origin": self.find(selector), "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "origin": "pointer", "x": across, "y": down, "duration": 200},
        )

    def let_go(self):
        self._use_mouse({"type": "pointerUp", "button": 0})

    def screenshot(self):
        return base64.b64decode(self.send("TakeScreenshot"))

    def _use_mouse(self, *actions):
        self.send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])


def wait_until(look, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return found


def _process(*command):
    """A server whose home is its scratch folder, so that it leaves nothing in the user's."""
    process = Server(command)
    home = process.folder = process.scratch
    (home / "Downloads").mkdir()
    (home / "user-dirs.dirs").write_text(f'XDG_DOWNLOAD_DIR="{home / "Downloads"}"\n')
    folders = ("HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")
    process.environment |= dict.fromkeys(folders, str(home))
    return process


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or unavailable(names[0])


@contextmanager
def firefox(preferences=None):
    """Headless, with a new profile that has these `about:config` preferences."""
    process = _process(_program("firefox-esr", "firefox"), "--headless", "--marionette", "--profile", ".")
    downloads = process.scratch / "Downloads"
    own = {
        "marionette.port": process.port,
        "browser.download.folderList": 2,  # the folder that is named next
        "browser.download.dir": str(downloads),
    }
    lines = [
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
        for name, value in (own | (preferences or {})).items()
    ]
    (process.scratch / "user.js").write_text("".join(lines))
    with (
        process,
        socket.create_connection(("127.0.0.1", process.port), PATIENCE_SECONDS) as connection,
        connection.makefile("rb") as stream,
    ):
        # A message is its length, a colon and JSON.
        def receive():
            length = b""
            while (byte := stream.read(1)).isdigit():
                length += byte
            return json.loads(stream.read(int(length)))

        def send(command, **parameters):
            message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
            connection.sendall(b"%d:%s" % (len(message), message))
            *_, error, result = receive()
            if error:
                raise DriverError(error)
            return result.get("value") if result else None

        receive()  # the greeting
        send("NewSession")
        yield Browser(send, downloads)


_ROUTES = {
    "SetWindowRect": ("POST", "window/rect"),
    "Navigate": ("POST", "url"),
    "ExecuteScript": ("POST", "execute/sync"),
    "ElementClick": ("POST", "element/{id}/click"),
    "ElementSendKeys": ("POST", "element/{id}/value"),
    "PerformActions": ("POST", "actions"),
    "TakeScreenshot": ("GET", "screenshot"),
}


@contextmanager
def webkit():
    """WebKitGTK's own small browser, on a virtual screen."""
    driver = _program("WebKitWebDriver"), "--host=127.0.0.1", "--port={port}"
    process = _process(_program("xvfb-run"), "--auto-servernum", *driver)
    # The virtual screen has no graphics card, and an imitated one is several times slower than none.
    process.environment |= {"WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    with process:

        def ask(method, path, parameters):
            response = requests.request(method, process.url + path, json=parameters, timeout=PATIENCE_SECONDS)
            if not response.ok:
                raise DriverError(response.text)
            return response.json()["value"]

        session = ask("POST", "session", {"capabilities": {}})["sessionId"]

        def send(command, **parameters):
            method, path = _ROUTES[command]
            return ask(method, f"session/{session}/{path.format(**parameters)}", parameters or None)

        try:
            yield Browser(send, process.scratch / "Downloads")
        finally:
            os.killpg(process.process.pid, signal.SIGTERM)  # so that the screen removes its lock file
            process.process.wait()
