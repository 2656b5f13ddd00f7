"""`nltp analyze`: decides what the inputs are and where the results go."""

import argparse
import os
import signal
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from json import dumps
from pathlib import Path
from typing import BinaryIO, cast

from .._native import Writer
from ..extras import require_extra
from ..files import writing_file
from ..pages import naming_scheme
from . import folders
from .inputs import texts_or_paths
from .options import SUFFIXES, format_of, open_model
from .reading import KINDS, NOT_TEXT, Source
from .records import Record
from .streaming import stream
from .terminal import Progress, report

_TASKS_SHOWN = {"words": ["seg"], "tagged": ["pos"], "entities-csv": ["ner"]}
_TASKS_SHOWN_IF_PRESENT = {"words-csv": ["pos", "ner", "dep"], "conllu": ["pos", "ner", "dep", "sdp"]}


class _Page:
    """An output that names the scheme in a page as it passes."""

    def __init__(self, output: BinaryIO, scheme: str) -> None:
        self._output, self._scheme, self.flush = output, scheme, output.flush

    def write(self, content: bytes) -> int:
        self._output.write(naming_scheme(content, self._scheme))
        return len(content)


class Analysis:
    """A model, and the tasks to run for a format."""

    def __init__(self, arguments: argparse.Namespace, format: str) -> None:
        self._ltp, self._format, self._split = open_model(arguments), format, arguments.split
        self._tasks: list[str] | None = None
        if arguments.tasks is not None or format in _TASKS_SHOWN:
            self._tasks = [*(arguments.tasks or []), *_TASKS_SHOWN.get(format, [])]
        elif format in _TASKS_SHOWN_IF_PRESENT:
            self._tasks = [task for task in _TASKS_SHOWN_IF_PRESENT[format] if task in self._ltp.tasks]
        self._ltp.analyze([], self._tasks)  # a wrong task is named before any input is awaited

    def write(self, records: Iterable[Record], fields_vary: bool, output: BinaryIO, progress: Progress) -> None:
        if self._format == "html":
            output = cast(BinaryIO, _Page(output, self._ltp.scheme))
        writer = Writer(self._format, fields_vary, self._ltp.scheme)
        stream(self._ltp, self._tasks, self._split, progress.reading(records), writer, output, progress.add_rows)


def run(arguments: argparse.Namespace) -> None:
    if arguments.output == Path("-"):
        arguments.output = None
    if arguments.ray:
        require_extra("ray", "--ray")
    if arguments.merge and arguments.ray:
        raise ValueError("--ray writes an output for each file, so it cannot --merge")
    if not arguments.text and not arguments.merge and any(os.path.isdir(name) for name in arguments.inputs):
        _analyze_folder(arguments)
    elif arguments.ray:
        raise ValueError("--ray takes a folder: nltp analyze FOLDER -o FOLDER --ray ADDRESS")
    else:
        _analyze_into_one(arguments)


def _source(path: Path | None, arguments: argparse.Namespace, otherwise: str) -> Source:
    kind = arguments.input_format or KINDS.get(path.suffix.lower() if path else "", otherwise)
    field = arguments.field or "text"
    dating = (arguments.now or "", arguments.now_field)
    return Source(path, kind, field, arguments.encoding, arguments.quoting, arguments.skip_bad_records, *dating)


def _analyze_folder(arguments: argparse.Namespace) -> None:
    if len(arguments.inputs) > 1 or not arguments.output:
        raise ValueError("a folder is analysed alone, into another folder (-o FOLDER), or with --merge into one output")
    if format_of(arguments.output) and not arguments.output.exists():
        report(f"{arguments.output} will be a folder, with an output for each file; for one file, add --merge")
    format = arguments.format or "jsonl"
    if arguments.ray and format != "jsonl":
        raise ValueError(f"--ray writes jsonl, and Parquet for Parquet, not {format}")
    folder = folders.Folder(Path(arguments.inputs[0]), arguments.output, SUFFIXES[format], arguments)
    jobs = [(_source(path, arguments, "text"), output) for path, output in folder.unfinished]
    with closing(Progress(sum(_size(source) for source, _ in jobs), not arguments.quiet)) as progress:
        if not jobs:
            failures = 0
        elif arguments.ray:
            from . import cluster

            failures = cluster.run(arguments, folder, jobs, progress)
        else:
            failures = _analyze_each(Analysis(arguments, format), folder, jobs, progress)
    if failures:
        raise ValueError(f"{failures} of {len(jobs)} files failed; a rerun tries only those")
    if sys.stderr.isatty() and not arguments.quiet:
        report(f"wrote {len(jobs)} files to {arguments.output}; {folder.finished} were there already")


def _analyze_each(
    analysis: Analysis, folder: folders.Folder, jobs: list[tuple[Source, Path]], progress: Progress
) -> int:
    """Returns how many files failed."""
    folder.begin()
    failures = 0
    for source, path in jobs:
        try:
            origin = folder.origin(source.path) if source.path else None
            with _opened(path) as output:
                analysis.write(source.records(progress.add_bytes), source.kind == "jsonl", output, progress)
            folder.finish(path, origin, source.skipped)
        except (OSError, ValueError) as error:
            report(error)
            failures += 1
    return failures


def _analyze_into_one(arguments: argparse.Namespace) -> None:
    texts, named = texts_or_paths(arguments)
    paths = [file for path in named for file in (folders.files_in(path, None) if path and path.is_dir() else [path])]
    sources = [
        _source(path, arguments, "records" if arguments.field or arguments.now_field else "text") for path in paths
    ]
    _check_output(arguments.output, [*paths, *arguments.dictionary])
    if arguments.output and arguments.output.name.lower().endswith(tuple(NOT_TEXT)):
        raise ValueError(f"nltp does not write files like {arguments.output}: choose .csv, .jsonl, .conllu or .html")
    analysis = Analysis(arguments, arguments.format or format_of(arguments.output) or "table")

    is_typed = None in paths and sys.stdin.isatty()
    if is_typed and not arguments.quiet:
        report("type a line of Chinese and press Enter; Ctrl-D ends")
    shares_terminal = is_typed or (not arguments.output and sys.stdout.isatty())
    wants_bar = bool(sources) and not arguments.quiet and not shares_terminal
    names_files = len(sources) > 1 or arguments.merge
    fields_vary = any(s.kind in ("jsonl", "records") or (s.kind != "text" and len(sources) > 1) for s in sources)
    with closing(Progress(sum(map(_size, sources)), wants_bar)) as progress, _opened(arguments.output) as output:
        records = [Record(row, text, [], now=arguments.now or "") for row, text in enumerate(texts, 1)] or _records(
            sources, names_files, progress
        )
        analysis.write(records, fields_vary, output, progress)


def _records(sources: list[Source], names_files: bool, progress: Progress) -> Iterator[Record]:
    """With several files, a row number needs its file's name."""
    for source in sources:
        for record in source.records(progress.add_bytes):
            if names_files:
                fields = [("input_source_file" if name == "source_file" else name, v) for name, v in record.fields]
                record = record._replace(fields=[("source_file", dumps(str(source), ensure_ascii=False)), *fields])
            yield record


def _size(source: Source) -> int:
    try:
        return os.stat(source.path or sys.stdin.fileno()).st_size
    except OSError:  # reading it will name the cause
        return 0


def _check_output(output: Path | None, inputs: list[Path | None]) -> None:
    if output and not output.exists():
        return
    written = os.stat(output or sys.stdout.fileno())
    if stat.S_ISDIR(written.st_mode):
        raise IsADirectoryError(f"{output} is a folder: name a file in it")
    for path in inputs:
        if stat.S_ISREG(written.st_mode) and os.path.samestat(written, os.stat(path or sys.stdin.fileno())):
            raise ValueError(f"the output is also an input ({path or 'standard input'}): choose another output")


@contextmanager
def _opened(path: Path | None) -> Iterator[BinaryIO]:
    if path is None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # there is nothing to remove, and a full pipe must not delay it
        # Not sys.stdout.buffer: with PYTHONUNBUFFERED that may write only a part of what it is given.
        with open(sys.stdout.fileno(), "wb", closefd=False) as file:
            yield file
    elif path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        with path.open("wb") as file:
            yield file
    else:
        with writing_file(path) as file:
            yield file
