"""`nltp analyze --ray`. This process reads and writes, so the cluster needs no shared file system."""

import argparse
import itertools
import json
import logging
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
import ray
from ray.exceptions import RayError

from .._native import Writer
from ..batching import batch_capacity
from ..files import writing_file
from ..ray import local_cluster
from ..ray.actor import Analyzer, Settings
from .folders import Folder
from .reading import Record, Source, find_field
from .terminal import Progress, report

_ERROR = "analysis_error"
_PARQUET_ROWS = 512
_BATCHES_PER_ACTOR = 3
_RETRIES = 5  # of a batch, so that one which kills every worker ends the run


class _Rows(NamedTuple):
    table: pa.Table
    column: str


class _Result(NamedTuple):
    content: Any  # JSON Lines as bytes, or a table
    rows: int
    faults: int


# A file gives at least one batch. An exception ends a file that cannot be read.
_Batch = list[Record] | _Rows | Exception


class _Worker:
    def __init__(self, settings: Settings) -> None:
        self._analyzer = Analyzer(settings)

    def analyze(self, batch: list[Record] | _Rows) -> _Result:
        if isinstance(batch, _Rows):
            table = self._analyzer(batch.table, batch.column, "analysis")
            return _Result(table, len(table), len(table) - table[_ERROR].null_count)
        records = [
            (row, [*fields, (_ERROR, json.dumps(fault, ensure_ascii=False))] if fault else fields)
            for row, _, fields, fault in batch
        ]
        content = Writer("jsonl", False).write(self._analyzer.documents([record.text for record in batch]), records)
        return _Result(content, len(batch), sum(record.fault is not None for record in batch))


def run(arguments: argparse.Namespace, folder: Folder, jobs: list[tuple[Source, Path]], progress: Progress) -> int:
    """Returns how many files failed."""
    with ExitStack() as stack:
        settings = Settings.checked(
            arguments.model, arguments.scheme, arguments.tasks, arguments.split, arguments.dictionary
        )
        if arguments.device not in ("auto", "cpu", "cuda"):
            raise ValueError(f"with --ray the device is auto, cpu or cuda, not {arguments.device!r}")
        if arguments.ray == "local":
            stack.enter_context(local_cluster())
        elif not ray.is_initialized():
            ray.init(arguments.ray, logging_level=logging.ERROR, log_to_driver=False)
            stack.callback(ray.shutdown)
        threads = arguments.threads or 1
        actors = stack.enter_context(closing(_Actors(settings, arguments.device, threads)))
        folder.note_settings()
        batches = ((job, batch) for job in jobs for batch in _batches(job[0], batch_capacity(threads), progress))
        failures = 0
        for (source, path), results in itertools.groupby(actors.map(batches), key=lambda pair: pair[0]):
            try:
                if faults := _write(path, (result for _, result in results), progress):
                    report(f"{source}: null or unreadable rows: {faults}; see {_ERROR} in {path}")
            except (OSError, ValueError) as error:
                report(error)
                failures += 1
        return failures


class _Actors:
    """As many actors as the cluster has room for, each started when there is work for it."""

    def __init__(self, settings: Settings, device: str, threads: int) -> None:
        total, free = ray.cluster_resources(), ray.available_resources()
        if device == "cuda" and not total.get("GPU"):
            raise ValueError("the Ray cluster has no GPU: use --device cpu")
        if threads > max(node["Resources"].get("CPU", 0) for node in ray.nodes()):  # type: ignore[no-untyped-call]
            raise ValueError(f"no node of the Ray cluster has {threads} CPUs for one model: lower --threads")
        gpus = int(device != "cpu" and bool(total.get("GPU")))
        room = free.get("CPU", 0) // threads
        self._size = max(1, int(min(room, free.get("GPU", 0)) if gpus else room))
        self._settings = settings._replace(device="cuda" if gpus else "cpu", threads=threads)
        self._class: Any = ray.remote(num_cpus=threads, num_gpus=gpus, max_restarts=-1, max_task_retries=_RETRIES)(
            _Worker
        )
        self._actors: list[Any] = []

    def map(self, batches: Iterable[tuple[Any, _Batch]]) -> Iterator[tuple[Any, _Result | Exception]]:
        """Results in order. Ray restarts an actor that dies, and runs its unanswered batches again."""
        pending: deque[tuple[Any, Any]] = deque()
        turns = itertools.cycle(range(self._size))
        for key, batch in batches:
            pending.append((key, batch if isinstance(batch, Exception) else self._submit(next(turns), batch)))
            if len(pending) >= _BATCHES_PER_ACTOR * self._size:
                yield _collected(*pending.popleft())
        while pending:
            yield _collected(*pending.popleft())

    def _submit(self, turn: int, batch: _Batch) -> Any:
        if turn == len(self._actors):
            self._actors.append(self._class.remote(self._settings))
        return self._actors[turn].analyze.remote(batch)

    def close(self) -> None:
        for actor in self._actors:
            ray.kill(actor)


def _collected(key: Any, promise: Any) -> tuple[Any, _Result | Exception]:
    try:
        return key, promise if isinstance(promise, Exception) else ray.get(promise)
    except RayError as error:
        raise RuntimeError(f"the Ray cluster failed; a rerun skips the finished files: {error}") from error


def _batches(source: Source, capacity: int, progress: Progress) -> Iterator[_Batch]:
    try:
        if source.path and source.path.suffix.lower() == ".parquet":
            yield from _parquet_batches(source.path, source.field, progress)
            return
        batch: list[Record] = []
        size = 0
        for record in progress.reading(source.records_and_faults(progress.add_bytes)):
            if size >= capacity:
                yield batch
                batch, size = [], 0
            batch.append(record)
            size += record.weight()
        yield batch
    except (OSError, ValueError) as error:
        yield error


def _parquet_batches(path: Path, field: str, progress: Progress) -> Iterator[_Rows]:
    try:
        with pq.ParquetFile(path) as file:
            schema, rows, size = file.schema_arrow, file.metadata.num_rows, path.stat().st_size
            column = find_field(field, schema.names)
            if taken := {"analysis", _ERROR}.intersection(schema.names):
                raise ValueError(f"it already has the column {taken.pop()!r}")
            if not rows:
                yield _Rows(schema.empty_table(), column)
            for batch in file.iter_batches(_PARQUET_ROWS):
                progress.add_bytes(size * len(batch) // rows)
                progress.add_rows_read(len(batch))
                yield _Rows(pa.Table.from_batches([batch]), column)
    except (OSError, ValueError, pa.ArrowException) as error:
        raise ValueError(f"{path}: {error}") from None


def _write(path: Path, results: Iterator[_Result | Exception], progress: Progress) -> int:
    """Returns how many rows have an error in place of an analysis."""
    faults, parquet = 0, None
    with writing_file(path) as file, ExitStack() as stack:
        for result in results:
            if isinstance(result, Exception):
                raise result
            if isinstance(result.content, bytes):
                file.write(result.content)
            else:
                parquet = parquet or stack.enter_context(pq.ParquetWriter(file, result.content.schema))
                parquet.write_table(result.content)
            faults += result.faults
            progress.add_rows(result.rows)
    return faults
