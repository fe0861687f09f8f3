"""Remembering slow work, and sparing a batch job needless searches for garbage."""

from __future__ import annotations

import gc
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


def collect_less_often() -> None:
    """For a process of our own with no window. Results are many small objects with no cycles."""
    gc.set_threshold(100_000)


class Memory(Generic[T]):
    """The `size` outcomes that were last asked for. Safe to use from any thread.

    Unlike with `lru_cache`, the arguments that report progress are no part of the key.
    """

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._kept: OrderedDict[object, T] = OrderedDict()

    def find(self, key: object) -> T | None:
        with self._lock:
            if (kept := self._kept.get(key)) is not None:
                self._kept.move_to_end(key)
            return kept

    def keep(self, key: object, outcome: T) -> T:
        with self._lock:
            self._kept[key] = outcome
            if len(self._kept) > self._size:
                self._kept.popitem(last=False)
        return outcome

    def recall(self, key: object, work: Callable[[], T]) -> T:
        kept = self.find(key)
        return self.keep(key, work()) if kept is None else kept

    def forget(self) -> None:
        with self._lock:
            self._kept.clear()
