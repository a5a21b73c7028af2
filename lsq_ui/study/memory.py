"""What a worker remembers between requests. It is only ever a shortcut: any worker can rebuild any of it."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import TTLCache

from lsq_core import InputError
from lsq_core.models.formula.tree import Tree
from lsq_ui.scene.settings import Scene

T = TypeVar("T")
_BUDGET_BYTES = 220_000_000
_KEPT_SECONDS = 900
_WORTH_KEEPING_SECONDS = 0.002
_RESULTS_PER_OWNER = 12
_BYTES_PER_CELL = 10
_MOST_PARTS_COUNTED = 100
_PLAIN = (str, float, int, type(None), Scene, Tree)  # they hold no array
_SMALLEST_BYTES = 500_000  # also bounds the number of entries


def bytes_held(thing: Any, seen: set[int]) -> int:
    """The size of the arrays and tables that can be reached from `thing`."""
    if isinstance(thing, np.ndarray) and isinstance(thing.base, np.ndarray):
        thing = thing.base
    if id(thing) in seen:
        return 0
    seen.add(id(thing))
    if isinstance(thing, np.ndarray):
        return thing.nbytes
    if isinstance(thing, pd.DataFrame):
        return thing.size * _BYTES_PER_CELL
    if isinstance(thing, dict):
        thing = list(thing.values())
    elif type(thing).__module__.startswith("lsq_"):
        thing = list(getattr(thing, "__dict__", {}).values())
    if not isinstance(thing, list | tuple):
        return 0
    return sum(bytes_held(part, seen) for part in thing[:_MOST_PARTS_COUNTED] if not isinstance(part, _PLAIN))


class Memory:
    """Tables and studies, within a budget of bytes and for a limited time."""

    def __init__(self) -> None:
        self._kept: TTLCache[Hashable, Any] = TTLCache(
            _BUDGET_BYTES, _KEPT_SECONDS, getsizeof=lambda entry: entry[1]
        )
        self._lock = threading.Lock()

    def recall(self, key: Hashable) -> Any:
        with self._lock:
            return self._kept.get(key, (None,))[0]

    def keep(self, key: Hashable, thing: Any, apart_from: Any = None) -> None:
        """Anything larger than the budget takes all of it, since it is in memory while in use anyway."""
        size = min(_SMALLEST_BYTES + bytes_held(thing, {id(apart_from)}), _BUDGET_BYTES)
        with self._lock:
            self._kept[key] = thing, size

    def forget(self, prefix: str) -> None:
        """Drop everything that comes from a source whose name begins so."""
        with self._lock:
            for key in [key for key in self._kept if isinstance(key, tuple) and key[0].startswith(prefix)]:
                self._kept.pop(key, None)

    def sweep(self) -> None:
        with self._lock:
            self._kept.expire()


class Results:
    """The last few slow results of one owner, refusals included."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}
        self.has_grown = True

    def __contains__(self, key: Hashable) -> bool:
        return key in self._kept

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The kept result, or else that of `compute`, which is kept if it was slow."""
        result = self._kept.get(key)
        if result is None:
            began = time.perf_counter()
            try:
                result = compute()
            except InputError as refusal:
                result = InputError(str(refusal))  # without the traceback and all that it holds
            if time.perf_counter() - began > _WORTH_KEEPING_SECONDS:
                # A new dict each time, so that other threads never see one half changed.
                self._kept = dict([*self._kept.copy().items(), (key, result)][-_RESULTS_PER_OWNER:])
                self.has_grown = True
        if isinstance(result, InputError):
            raise InputError(str(result))
        return result
