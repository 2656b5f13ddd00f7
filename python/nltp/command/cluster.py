"""`nltp analyze --ray`. This process reads and writes, so the cluster needs no shared file system."""

import argparse
import itertools
import json
import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
import ray

from .._native import Writer
from ..batching import batches
from ..files import writing_file
from ..ray import local_cluster
from ..ray.actor import Analyzer, Settings
from .folders import Folder
from .reading import Source
from .records import Record, find_field, times_of
from .terminal import Progress, describe, report
from .workers import Workers

_ERROR = "analysis_error"
_PARQUET_ROWS = 512


class _Rows(NamedTuple):
    table: pa.Table
    column: str
    now_column: str | None
    now: str


class _Result(NamedTuple):
    content: Any  # JSON Lines as bytes, or a table
    rows: int
    faults: int


# A file gives at least one batch. A message ends a file that cannot be read, and keeps its place among the results.
_Batch = list[Record] | _Rows | str


class _Worker:
    def __init__(self, settings: Settings) -> None:
        self._analyzer = Analyzer(settings)

    def analyze(self, batch: _Batch) -> _Result | str:
        if isinstance(batch, str):
            return batch
        if isinstance(batch, _Rows):
            table = self._analyzer(batch.table, batch.column, "analysis", batch.now_column, batch.now)
            return _Result(table, len(table), len(table) - table[_ERROR].null_count)
        records = [
            (row, [*fields, (_ERROR, json.dumps(fault, ensure_ascii=False))] if fault else fields)
            for row, _, fields, fault, _ in batch
        ]
        documents = self._analyzer.documents([record.text for record in batch], times_of(batch))
        content = Writer("jsonl", False).write(documents, records)
        return _Result(content, len(batch), sum(record.fault is not None for record in batch))


def run(arguments: argparse.Namespace, folder: Folder, jobs: list[tuple[Source, Path]], progress: Progress) -> int:
    """Returns how many files failed."""
    with ExitStack() as stack:
        settings = Settings.checked(
            arguments.model, arguments.scheme, arguments.tasks, arguments.split, arguments.dictionary
        )._replace(device=arguments.device, threads=arguments.threads or 1)
        if arguments.device not in ("auto", "cpu", "cuda"):
            raise ValueError(f"with --ray the device is auto, cpu or cuda, not {arguments.device!r}")
        if arguments.ray == "local":
            stack.enter_context(local_cluster())
        elif not ray.is_initialized():
            ray.init(arguments.ray, logging_level=logging.ERROR, log_to_driver=False)
            stack.callback(ray.shutdown)
        workers = stack.enter_context(closing(Workers(_Worker, settings)))
        folder.begin()
        keys = ((source, path, folder.origin(source.path)) for source, path in jobs if source.path)
        work = ((key, batch) for key in keys for batch in _batches(key[0], settings.threads, progress))
        failures = 0
        for (source, path, origin), results in itertools.groupby(workers.map(work), key=lambda pair: pair[0]):
            try:
                if faults := _write(path, (result for _, result in results), progress):
                    report(f"{source}: null or unreadable rows: {faults}; see {_ERROR} in {path}")
                folder.finish(path, origin, source.skipped)
            except (OSError, ValueError) as error:
                report(error)
                failures += 1
        return failures


def _batches(source: Source, threads: int, progress: Progress) -> Iterator[_Batch]:
    try:
        if source.path and source.path.suffix.lower() == ".parquet":
            yield from _parquet_batches(source.path, source, progress)
        else:
            read = source.records if source.skips_bad else source.records_and_faults
            yield from batches(progress.reading(read(progress.add_bytes)), Record.weight, threads)
    except (OSError, ValueError) as error:
        yield describe(error)


def _parquet_batches(path: Path, source: Source, progress: Progress) -> Iterator[_Rows]:
    try:
        with pq.ParquetFile(path) as file:
            schema, rows, size = file.schema_arrow, file.metadata.num_rows, path.stat().st_size
            column = find_field(source.field, schema.names)
            now_column = find_field(source.now_field, schema.names, "--now-field") if source.now_field else None
            if taken := {"analysis", _ERROR}.intersection(schema.names):
                raise ValueError(f"it already has the column {taken.pop()!r}")
            if not rows:
                yield _Rows(schema.empty_table(), column, now_column, source.now)
            for batch in file.iter_batches(_PARQUET_ROWS):
                progress.add_bytes(size * len(batch) // rows)
                progress.add_rows_read(len(batch))
                yield _Rows(pa.Table.from_batches([batch]), column, now_column, source.now)
    except (OSError, ValueError, pa.ArrowException) as error:
        raise ValueError(f"{path}: {error}") from None


def _write(path: Path, results: Iterator[_Result | str], progress: Progress) -> int:
    """Returns how many rows have an error in place of an analysis."""
    faults, parquet = 0, None
    with writing_file(path) as file, ExitStack() as stack:
        for result in results:
            if isinstance(result, str):
                raise ValueError(result)
            if isinstance(result.content, bytes):
                file.write(result.content)
            else:
                parquet = parquet or stack.enter_context(pq.ParquetWriter(file, result.content.schema))
                parquet.write_table(result.content)
            faults += result.faults
            progress.add_rows(result.rows)
    return faults
