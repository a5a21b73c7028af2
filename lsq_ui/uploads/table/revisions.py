"""Keeps the revisions of an upload's table, within bounds. Two parts of its record hold them:

revision-<id>   one revision, as compressed JSON
revisions       their ids and sizes, oldest first, and the ids of those in shared links
"""

import io
import zlib
from collections.abc import Callable

import orjson

from lsq_core import InputError
from lsq_ui.scene.revision import Revision
from lsq_ui.uploads.keys import revision_id
from lsq_ui.uploads.store import Store

MOST_REVISIONS = 300
MOST_BYTES = 10_000_000
_MOST_LINKED = 10
_ROOM_STEP_BYTES = 250_000  # measuring the store is too slow for every cell
_FASTEST = 1  # of zlib's levels


class Revisions:
    def __init__(self, store: Store, check_room: Callable[[int], None]) -> None:
        self._store, self._check_room = store, check_room

    def get(self, record: str, name: str) -> Revision:
        if (packed := self._store.get(f"{record}:revision-{name}")) is None:
            raise InputError(
                f"This version of the table is no longer kept: only the latest {MOST_REVISIONS} are, "
                "and fewer of a large one. Go forward to a later one."
            )
        return Revision.model_validate_json(zlib.decompress(packed))

    def put(self, record: str, revision: Revision, seconds: float) -> str:
        """Returns its id. The same revision has the same id, so a question may be asked twice."""
        content = revision.model_dump_json(exclude_defaults=True).encode()
        name, packed = revision_id(record, content), zlib.compress(content, _FASTEST)
        sizes, linked = self._index(record)
        used = sum(sizes.values())
        if not sizes or (used + len(packed)) // _ROOM_STEP_BYTES > used // _ROOM_STEP_BYTES:
            self._check_room(len(packed))
        self._store.put(f"{record}:revision-{name}", io.BytesIO(packed), seconds)
        sizes.pop(name, None)
        spare = [each for each in sizes if each not in linked]
        sizes[name] = len(packed)
        while spare and (len(sizes) > MOST_REVISIONS or sum(sizes.values()) > MOST_BYTES):
            del sizes[spare[0]]
            self._store.delete(f"{record}:revision-{spare.pop(0)}")
        self._keep_index(record, sizes, linked, seconds)
        return name

    def hold(self, record: str, name: str, seconds: float) -> None:
        """Later typing does not push out the revision in a shared link."""
        sizes, linked = self._index(record)
        if name in sizes and name not in linked:
            self._keep_index(record, sizes, [*linked, name][-_MOST_LINKED:], seconds)

    def _index(self, record: str) -> tuple[dict[str, int], list[str]]:
        sizes, linked = orjson.loads(self._store.get(f"{record}:revisions") or b"[{}, []]")
        return sizes, linked

    def _keep_index(self, record: str, sizes: dict[str, int], linked: list[str], seconds: float) -> None:
        self._store.put(f"{record}:revisions", io.BytesIO(orjson.dumps([sizes, linked])), seconds)
