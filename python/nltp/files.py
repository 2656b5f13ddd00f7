"""Outputs that are whole or absent, even if the process is killed."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

MODEL_FILES = ("network.pt", "adapter.safetensors", "manifest.json")  # in the order in which they are replaced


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
    """A folder to fill with a model, which takes the place of any in `path` if the block succeeds. Other files stay.

    A kill while one model replaces another may leave a mix, which the manifest's checksum refuses.
    """
    draft = _beside(path)
    draft.mkdir()
    try:
        yield draft
        if not path.exists():
            draft.rename(path)
            return
        for name in MODEL_FILES:
            if (draft / name).exists():
                shutil.move(draft / name, path / name)  # `path` may be a mounted volume
            else:
                (path / name).unlink(missing_ok=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def copy_model(source: Path, target: Path) -> None:
    with replacing_folder(target) as draft:
        for name in MODEL_FILES:
            if (source / name).exists():
                shutil.copyfile(source / name, draft / name)


def refuse_model(folder: Path) -> None:
    if any((folder / name).exists() for name in MODEL_FILES):
        raise FileExistsError(f"{folder} already holds a model: choose another folder, or pass --overwrite")


def remove_model(folder: Path) -> None:
    """And its folder, unless that holds anything else."""
    for name in MODEL_FILES:
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()
