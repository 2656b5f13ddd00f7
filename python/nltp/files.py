"""Outputs that are whole or absent, even if the process is killed."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def _beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".nltp-{uuid.uuid4().hex}.partial")


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """A path to write, which becomes `path` if the block succeeds."""
    draft = _beside(path)
    try:
        yield draft
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing_file(path: Path) -> Iterator[BinaryIO]:
    """`replacing_file`, opened, with the old file's permissions. An error names `path`, which the user knows."""
    with replacing_file(path.resolve()) as draft:
        try:
            file = draft.open("wb")
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        with file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """A folder to fill, which becomes `path` if the block succeeds."""
    draft, old = _beside(path), _beside(path)
    draft.mkdir()
    try:
        yield draft
        if path.exists():
            path.rename(old)
        draft.rename(path)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
