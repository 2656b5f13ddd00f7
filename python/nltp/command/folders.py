"""Which files of a folder are still to do."""

import argparse
import codecs
import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .._native import VERSION, model_files
from ..catalog import locate
from ..files import replacing_file
from .lines import encoding_of

_SETTINGS = ("model", "scheme", "tasks", "split", "field", "input_format", "quoting", "now", "now_field")
_HIDDEN_ON_WINDOWS = ("desktop.ini", "thumbs.db")
# Chinese in another encoding is hardly ever valid UTF-8, and then gives only short sequences: GBK's 学习 is ѧϰ.
_MISREAD = re.compile("[\u0100-\u07ff]")
_LONG_SEQUENCE = re.compile("[^\0-\u07ff]")


class Origin(NamedTuple):
    """What an output was made from."""

    content: str  # the input's digest: times say nothing once files are copied or unpacked
    analyzer: str  # nltp's version and the model's digest
    encoding: str
    skipped: int = 0  # bad records


class Folder:
    """Two hidden files among the outputs hold the options that made them, and a line with each one's origin."""

    def __init__(self, inputs: Path, outputs: Path, suffix: str, arguments: argparse.Namespace) -> None:
        if inputs.resolve().is_relative_to(outputs.resolve()):
            raise ValueError(f"the output folder {outputs} holds the input: choose another")
        if outputs.exists() and not outputs.is_dir():
            raise NotADirectoryError(f"{outputs} is a file, but a folder's output is a folder")
        paths = files_in(inputs, outputs)

        def output(path: Path) -> Path:
            is_parquet = arguments.ray and path.suffix.lower() == ".parquet"
            return outputs / f"{path.relative_to(inputs)}{'' if is_parquet else suffix}"

        self._outputs, self._encoding, self._skips_bad = outputs, arguments.encoding, arguments.skip_bad_records
        self._note, self._journal = outputs / f".nltp{suffix}.settings", outputs / f".nltp{suffix}.origins"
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
        self._analyzer = f"{VERSION} {_model_digest(arguments.model)}"
        self._origins = self._read_journal() if self._resumes else {}
        self.unfinished = [job for job in jobs if not self._is_finished(*job)]
        self.finished = len(jobs) - len(self.unfinished)

    def _check_settings(self) -> None:
        noted = json.loads(self._note.read_bytes())
        if changed := [name for name, value in self._settings.items() if noted.get(name) != value]:
            raise ValueError(
                f"{self._note.parent} was made with other options ({', '.join(changed)}): "
                "choose another folder, or pass --overwrite"
            )

    def _read_journal(self) -> dict[str, Origin]:
        origins = {}
        for line in self._journal.read_bytes().splitlines() if self._journal.exists() else []:
            with suppress(TypeError, ValueError):  # a killed run may leave half a line, whose file is done again
                name, *origin = json.loads(line)
                origins[name] = Origin(*origin)
        return origins

    def _name(self, output: Path) -> str:
        return output.relative_to(self._outputs).as_posix()

    def _is_finished(self, path: Path, output: Path) -> bool:
        old = self._origins.get(self._name(output))
        if not (old and old.analyzer == self._analyzer and output.exists()):
            return False
        new = self.origin(path)
        if not new or new.content != old.content or (old.skipped and not self._skips_bad):
            return False
        return new.encoding == old.encoding or not _may_be_misread(path, old.encoding, new.encoding)

    def origin(self, path: Path) -> Origin | None:
        """To be taken before `path` is read, so that a change meanwhile is seen by the next run."""
        if path.is_file():  # a pipe can be read only once
            with suppress(OSError), path.open("rb") as file:  # reading it will name the cause
                encoding = codecs.lookup(encoding_of(file, self._encoding)).name.removesuffix("-sig")
                return Origin(hashlib.file_digest(file, "sha256").hexdigest(), self._analyzer, encoding)
        return None

    def begin(self) -> None:
        """To be called once the options have proved valid, and before any output is written."""
        with replacing_file(self._journal) as draft:
            draft.write_text("".join(_journal_line(*entry) for entry in self._origins.items()), "ascii")
        if not self._resumes:
            with replacing_file(self._note) as draft:
                draft.write_text(json.dumps(self._settings))

    def finish(self, output: Path, origin: Origin | None, skipped: int) -> None:
        if origin:
            with self._journal.open("a", encoding="ascii") as journal:
                journal.write(_journal_line(self._name(output), origin._replace(skipped=skipped)))


def _journal_line(name: str, origin: Origin) -> str:
    return json.dumps([name, *origin]) + "\n"


def _model_digest(model: str) -> str:
    manifest, network = model_files(locate(model))
    digest = hashlib.sha256(manifest.encode())
    digest.update(network)
    return digest.hexdigest()


def _may_be_misread(path: Path, old: str, new: str) -> bool:
    """Whether a file that was read as `old` is to be read again, now that the user names the encoding `new`.

    Encodings other than UTF-8 accept one another's bytes, so only failing to decode speaks against one.
    """
    if old == "utf-8":
        with suppress(UnicodeError):
            signs = {sign for piece in _pieces(path, old) for sign in (_MISREAD, _LONG_SEQUENCE) if sign.search(piece)}
            if signs != {_MISREAD}:
                return False
    try:
        return all(_pieces(path, new))
    except UnicodeError:
        return False


def _pieces(path: Path, encoding: str) -> Iterator[str]:
    with path.open(encoding=encoding) as file:
        while piece := file.read(1 << 20):
            yield piece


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
