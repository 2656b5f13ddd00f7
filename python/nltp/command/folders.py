"""Which files of a folder are still to do."""

import argparse
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from ..files import replacing_file

_SETTINGS = ("model", "scheme", "tasks", "split", "field", "input_format")
_HIDDEN_ON_WINDOWS = ("desktop.ini", "thumbs.db")


class Folder:
    """An output is finished if it is no older than its input, and than the note of the options that made it."""

    def __init__(self, inputs: Path, outputs: Path, suffix: str, arguments: argparse.Namespace) -> None:
        if inputs.resolve().is_relative_to(outputs.resolve()):
            raise ValueError(f"the output folder {outputs} holds the input: choose another")
        if outputs.exists() and not outputs.is_dir():
            raise NotADirectoryError(f"{outputs} is a file, but a folder's output is a folder")
        paths = files_in(inputs, outputs)

        def output(path: Path) -> Path:
            is_parquet = arguments.ray and path.suffix.lower() == ".parquet"
            return outputs / f"{path.relative_to(inputs)}{'' if is_parquet else suffix}"

        self._note = outputs / f".nltp{suffix}.settings"
        self._settings = {name: getattr(arguments, name) for name in _SETTINGS}
        self._settings["dictionary"] = [hashlib.sha256(path.read_bytes()).hexdigest() for path in arguments.dictionary]
        jobs = [(path, output(path)) for path in paths]
        existing = None if arguments.overwrite else next((output for _, output in jobs if output.exists()), None)
        self._resumes = existing is not None and self._note.exists()
        read = {path.resolve() for path in (*paths, *arguments.dictionary)}
        if clash := next((output for _, output in jobs if output.resolve() in read), None):
            raise ValueError(f"the output {clash} is also an input: choose another output folder")
        if self._resumes:
            self._check_settings()
        elif existing:
            raise FileExistsError(f"{existing} exists, but not from an earlier run: pass --overwrite to replace it")
        self.unfinished = [job for job in jobs if not self._is_finished(*job)]
        self.finished = len(jobs) - len(self.unfinished)

    def _check_settings(self) -> None:
        noted = json.loads(self._note.read_bytes())
        if changed := [name for name, value in self._settings.items() if noted.get(name) != value]:
            raise ValueError(
                f"{self._note.parent} was made with other options ({', '.join(changed)}): "
                "choose another folder, or pass --overwrite"
            )

    def _is_finished(self, path: Path, output: Path) -> bool:
        if not (self._resumes and output.exists() and path.exists()):
            return False
        return output.stat().st_mtime_ns >= max(path.stat().st_mtime_ns, self._note.stat().st_mtime_ns)

    def note_settings(self) -> None:
        """To be called once the options have proved valid, and before any output is written."""
        if not self._resumes:
            with replacing_file(self._note) as draft:
                draft.write_text(json.dumps(self._settings))


def files_in(folder: Path, outputs: Path | None) -> list[Path]:
    """Every file at any depth, except the hidden ones and those in the folder `outputs`."""
    if paths := list(_files(folder, outputs and outputs.resolve())):
        return paths
    raise FileNotFoundError(f"{folder} holds no files")


def _files(folder: Path, outputs: Path | None, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Links are followed unless they loop."""
    real = folder.resolve()
    if real == outputs or real in above:
        return
    for path in sorted(folder.iterdir()):
        if not path.name.startswith(".") and path.name.lower() not in _HIDDEN_ON_WINDOWS:
            yield from _files(path, outputs, (*above, real)) if path.is_dir() else [path]
