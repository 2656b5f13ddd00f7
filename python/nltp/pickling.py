"""An engine as a pickle. A process pool sends one with every task, so each end does its work once and keeps it."""

import functools
import pickle
import zlib
from pathlib import Path
from typing import NamedTuple

from ._native import Engine
from .catalog import installed_torch

_KEPT = 4  # how many unpickled models a process keeps open


class Opening(NamedTuple):
    """How a model was opened. The `token` is new each time, since a folder may hold another model by then."""

    model: Path
    scheme: str
    device: str
    threads: int | None
    token: bytes

    def open(self) -> Engine:
        return Engine(self.model, self.scheme, self.device, self.threads, installed_torch())


def pack_dictionary(engine: Engine) -> bytes:
    return zlib.compress(pickle.dumps(engine.entries()), 1)


def restore(opening: Opening, dictionary: bytes) -> Engine:
    """An engine that shares its model with the others of this opening, but not its dictionary's changes."""
    return _filled(opening, dictionary).copy()


@functools.lru_cache(_KEPT)
def _filled(opening: Opening, dictionary: bytes) -> Engine:
    engine = _opened(opening).copy()
    engine.add_entries(pickle.loads(zlib.decompress(dictionary)))
    return engine


@functools.lru_cache(_KEPT)
def _opened(opening: Opening) -> Engine:
    return opening.open()
