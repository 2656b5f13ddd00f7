"""Builds `base` from the public encoder and the adapter that ships with nltp. Run as a program, given a folder."""

import shutil
import sys
from pathlib import Path

from filelock import FileLock

from .. import _native
from .readers import DataError
from .storage import export, read_adapter


def build(adapter: bytes, folder: Path) -> None:
    """Makes `folder` unless it holds a whole model. Builders take turns, and a killed one leaves no half of one."""
    workshop = folder.with_name(f"{folder.name}.building")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f"{folder.name}.lock")):
        try:
            _native.model_files(folder)
            return
        except (FileNotFoundError, _native.ModelError):
            shutil.rmtree(workshop, ignore_errors=True)
        workshop.mkdir()
        try:
            (workshop / "adapter").write_bytes(adapter)
            export(read_adapter(workshop / "adapter"), folder)
        finally:
            shutil.rmtree(workshop)


if __name__ == "__main__":
    print("nltp: building the base model from google-bert/bert-base-chinese, once", file=sys.stderr)
    try:
        build(_native.base_adapter(), Path(sys.argv[1]))
    except (OSError, DataError) as error:
        print(
            f"cannot build `base`: {error}\nIt needs one download from huggingface.co, or from the mirror that "
            "HF_ENDPOINT names. Without a network, run `nltp fetch base --to DIR` on a machine that has one, copy DIR "
            "here, and open that folder."
        )
        sys.exit(1)
