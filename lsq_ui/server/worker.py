"""The worker that `gunicorn.conf.py` names."""

import os
import signal

from uvicorn_worker import UvicornWorker

from lsq_ui.config import Config
from lsq_ui.server.http.bridge import Bridge
from lsq_ui.server.http.connections import UVICORN_SETTINGS, Server


class Worker(UvicornWorker):
    CONFIG_KWARGS = UVICORN_SETTINGS

    def run(self) -> None:
        self.config.app = Bridge(self.wsgi, Config(), self.cfg.threads)
        self._server = Server(self.config)
        signal.signal(signal.SIGQUIT, lambda *_: os._exit(0))  # gunicorn's "stop at once"
        self._server.run([listener.sock for listener in self.sockets])

    async def callback_notify(self) -> None:
        await super().callback_notify()
        if os.getppid() != self.ppid:  # gunicorn was killed, and the port must not stay taken
            self._server.should_exit = True
