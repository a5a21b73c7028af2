"""What all the requests to one worker share."""

from lsq_ui.config import Config
from lsq_ui.study.memory import Memory
from lsq_ui.uploads.files import Files, open_store


class Resources:
    """The settings, the memory and the uploaded files. A worker has one."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.memory = Memory()
        self.files = Files(open_store(config), config)

    def sweep(self) -> None:
        self.memory.sweep()
        self.files.store.sweep()
