"""Finds the table and the study that a scene refers to."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cachetools import LRUCache

from lsq_core import InputError
from lsq_ui.scene.examples import EXAMPLES
from lsq_ui.scene.revision import Revision
from lsq_ui.scene.settings import FITTED, Scene
from lsq_ui.scene.settings.general import UPLOAD
from lsq_ui.scene.source import Source
from lsq_ui.study.resources import Resources
from lsq_ui.study.simulated import simulation_of
from lsq_ui.study.study import Study
from lsq_ui.uploads.keys import record_of
from lsq_ui.uploads.store import StoreUnavailable

_STUDIES_IN_ONE_REQUEST = 6
_LARGE_TABLE_CELLS = 10_000  # selecting from more is slow enough to remember


@dataclass(frozen=True)
class FileKeys:
    """What a browser tab presents to reach a file: its own uploads' keys, or one shared with it."""

    upload: str = ""  # separated by spaces
    shared: str = ""


class StudyFinder:
    """Serves one request, with the keys that it presented."""

    def __init__(self, resources: Resources, keys: FileKeys) -> None:
        self.resources, self.keys = resources, keys
        self._studies: LRUCache[tuple, Study | str] = LRUCache(_STUDIES_IN_ONE_REQUEST)
        self._records: dict[str, str] = {}
        self.outage = ""

    def study(self, scene: Scene) -> Study:
        """The remembered study of this scene, or a new one. Raises InputError if it has no table."""
        key = (self._source_id(scene), *(getattr(scene, name) for name in FITTED))
        if key not in self._studies:
            try:
                self._studies[key] = self.resources.memory.recall(key) or self._new_study(scene, key[0])
            except InputError as refusal:  # remembered, or a failing download would be tried for each control
                self._studies[key] = str(refusal)
        if isinstance(study := self._studies[key], str):
            raise InputError(study)
        return study

    def keep_studies(self) -> None:
        """Hands those that were slow to the worker's memory, for later requests."""
        memory = self.resources.memory
        for key, study in list(self._studies.items()):
            if isinstance(study, Study) and (
                study.results.has_grown or study.opened.frame.size > _LARGE_TABLE_CELLS
            ):
                study.results.has_grown = False
                memory.keep(key, study, apart_from=None if study.simulation else study.opened)
                memory.recall(key[:1])  # a table is counted once, so it must outlast its studies

    def owns(self, scene: Scene) -> bool:
        """Whether the scene's file is this tab's, and not one shared with it."""
        return self._records.get(scene.file, "") in map(record_of, self.keys.upload.split())

    def revise(self, scene: Scene, source: Source, revision: Revision) -> str:
        """Stores a revision of the scene's table, and returns its tag."""
        if not self.owns(scene):
            raise InputError("Only a table of your own can be changed.")
        files, record = self.resources.files, self._records[scene.file]
        return files.revise(record, scene.file, source.original, revision, files.renew(record))

    def check_store(self) -> None:
        if self.outage:
            raise StoreUnavailable(self.outage)

    def latest_tag(self) -> str:
        """Of the tab's first key."""
        with self._using_store():
            return self.resources.files.latest_tag(self.keys.upload.partition(" ")[0])

    @contextmanager
    def _using_store(self) -> Iterator[None]:
        if self.outage:
            raise InputError(self.outage)
        try:
            yield
        except StoreUnavailable as error:
            self.outage = f"{error} Your settings are kept, and the page will keep trying."
            raise InputError(self.outage) from None

    def _source_id(self, scene: Scene) -> str:
        if scene.data != UPLOAD:
            return scene.data
        # The store is asked on every request, so that a removed file is gone for every worker at once.
        if scene.file not in self._records:
            with self._using_store():
                self._records[scene.file] = self.resources.files.find(
                    scene.file, self.keys.upload.split(), self.keys.shared
                )
        return f"{self._records[scene.file]}:{scene.file}"

    def _new_study(self, scene: Scene, source_id: str) -> Study:
        example = EXAMPLES.get(scene.data)
        if example and example.load is None:
            simulation = simulation_of(scene)
            return Study(scene, Source(simulation.frame, example.label, example.credit), simulation)
        source = self.resources.memory.recall((source_id,))
        if source is None:
            if example and example.load:
                source = Source(example.load(self.resources.config), example.label, example.credit)
            else:
                with self._using_store():
                    source = self.resources.files.source(self._records[scene.file], scene.file)
        self.resources.memory.keep((source_id,), source)
        return Study(scene, source, None)
