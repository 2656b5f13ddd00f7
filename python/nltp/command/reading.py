"""An input, and what becomes of the records in it that cannot be read."""

import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..dating import written
from .json_records import is_json, json_records
from .lines import UNDECODABLE, Lines
from .records import NULL_TEXT, Record, find_field
from .table_records import table_records
from .terminal import report

KINDS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "tsv"}
NOT_TEXT = {
    ".parquet": "Parquet is read only with --ray, from a folder",
    **dict.fromkeys([".xls", ".xlsx", ".ods"], "save the spreadsheet as CSV UTF-8 first"),
    **dict.fromkeys([".doc", ".docx", ".pdf"], "save the document as plain text first"),
    **dict.fromkeys([".gz", ".bz2", ".xz", ".zst", ".zip"], "unpack it first, or pipe it in unpacked"),
}


@dataclass
class Source:
    """A file, or standard input if there is no `path`. The kind `records` is JSON or a table, by its first line."""

    path: Path | None
    kind: str
    field: str
    encoding: str
    quoting: str | None = None
    skips_bad: bool = False
    now: str = ""
    now_field: str | None = None
    skipped: int = 0

    def __str__(self) -> str:
        return str(self.path or "standard input")

    def records(self, on_read: Callable[[int], None]) -> Iterator[Record]:
        """Stops at the first record that cannot be read or, if `skips_bad`, lists it. A null is a blank text."""
        has_text = False
        for record in self.records_and_faults(on_read):
            if not record.fault or record.fault == NULL_TEXT:
                has_text = has_text or bool(record.text.strip())
                yield record
            elif self.skips_bad:
                self.skipped += 1
                report(f"skipped {self}, {record.fault}")
            else:
                raise ValueError(f"{self}, {record.fault} (--skip-bad-records lists such records and goes on)")
        if self.skipped and not has_text:
            raise ValueError(f"{self}: no record could be read")
        if self.skipped:
            report(f"{self}: bad records skipped: {self.skipped}")

    def records_and_faults(self, on_read: Callable[[int], None]) -> Iterator[Record]:
        """`on_read` is told of the bytes that have been read from a file."""
        if self.path and (advice := NOT_TEXT.get(self.path.suffix.lower())):
            raise ValueError(f"{self} is not text: {advice}")
        with open(self.path or sys.stdin.fileno(), "rb", closefd=bool(self.path)) as file:
            lines = Lines(file, self.encoding, on_read)  # outlives the open file, or its decoder would warn of that
            try:
                yield from self._dated(self._parse(lines))
            except ValueError as error:
                raise ValueError(f"{self}, {error}") from None

    def _dated(self, records: Iterator[Record]) -> Iterator[Record]:
        """The first record must have `now_field`, so that a misspelt name is noticed. Later ones may lack it."""
        name = None
        for record in records:
            if record.fault or not (self.now or self.now_field):
                yield record
                continue
            fields, now = dict(record.fields), self.now
            if self.now_field:
                name = name or find_field(self.now_field, fields, "--now-field")
                try:
                    now = written(json.loads(fields.get(name, "null"))).strip() or now
                except ValueError as error:
                    record = record._replace(text="", fault=f"row {record.row}, field {name!r}: {error}")
            yield record._replace(now=now)

    def _parse(self, lines: Lines) -> Iterator[Record]:
        if self.kind == "text":
            return _text_records(lines)
        opening = lines.opening()
        if self.kind == "jsonl" or (self.kind == "records" and is_json(opening)):
            return json_records(lines, opening, self.field)
        return table_records(lines, self.field, "\t,;" if self.kind == "tsv" else ",\t;", self.quoting)


def _text_records(lines: Lines) -> Iterator[Record]:
    for row, line in enumerate(lines, 1):
        if UNDECODABLE in line:
            yield Record(row, "", [], f"line {row}: {lines.undecodable()}")
        else:
            yield Record(row, line.rstrip("\r\n"), [])
