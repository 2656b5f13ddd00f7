"""Records from text, JSON Lines and CSV."""

import codecs
import csv
import itertools
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .._native import LONGEST_TEXT, length_fault
from ..batching import text_weight

KINDS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "tsv"}
NOT_TEXT = {
    ".parquet": "Parquet is read only with --ray, from a folder",
    **dict.fromkeys([".xls", ".xlsx", ".ods"], "save the spreadsheet as CSV UTF-8 first"),
    **dict.fromkeys([".doc", ".docx", ".pdf"], "save the document as plain text first"),
    **dict.fromkeys([".gz", ".bz2", ".xz", ".zst", ".zip"], "unpack it first, or pipe it in unpacked"),
}
NULL_TEXT = "the text is null"

# No codec decodes to a lone surrogate, so one can mark bad bytes until their line is known.
_UNDECODABLE = "\udcff"
codecs.register_error("nltp-mark", lambda error: (_UNDECODABLE, getattr(error, "end", 0)))
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Record(NamedTuple):
    row: int
    text: str
    fields: list[tuple[str, str]]  # the others: names, and values as JSON
    fault: str | None = None  # why there is no text

    def weight(self) -> int:
        """Its share of a batch. The fields count too, since a CSV has them again for each word."""
        return text_weight(self.text) + sum(len(value) for _, value in self.fields)


@dataclass(frozen=True)
class Source:
    """A file, or standard input if there is no `path`. The kind `records` is JSON Lines or CSV, by its first line."""

    path: Path | None
    kind: str
    field: str
    encoding: str

    def __str__(self) -> str:
        return str(self.path or "standard input")

    def records(self, on_read: Callable[[int], None]) -> Iterator[Record]:
        """Stops at the first row that cannot be read. A null is a blank text."""
        for record in self.records_and_faults(on_read):
            if record.fault and record.fault != NULL_TEXT:
                raise ValueError(f"{self}, {record.fault}")
            yield record

    def records_and_faults(self, on_read: Callable[[int], None]) -> Iterator[Record]:
        """`on_read` is told of the bytes that have been read from a file."""
        lines = self._lines(on_read)
        if self.kind == "text":
            for row, line in enumerate(lines, 1):
                yield self._undecodable(row) if _UNDECODABLE in line else Record(row, line.rstrip("\r\n"), [])
            return
        start = []
        for line in lines:
            start.append(line)
            if line.strip(" \t\r\n,;"):
                break
        else:
            return
        lines = itertools.chain(start, lines)
        if self.kind == "jsonl" or (self.kind == "records" and start[-1].lstrip().startswith("{")):
            yield from (self._json_record(row, line) for row, line in enumerate(lines, 1) if line.strip())
        elif _UNDECODABLE in start[-1]:
            raise ValueError(f"{self}, {self._undecodable(len(start)).fault}")
        else:
            yield from self._csv_records(lines, self._delimiter(start[-1]))

    def _lines(self, on_read: Callable[[int], None]) -> Iterator[str]:
        if self.path and (advice := NOT_TEXT.get(self.path.suffix.lower())):
            raise ValueError(f"{self} is not text: {advice}")
        name = self.path or sys.stdin.fileno()
        with open(name, encoding=self.encoding, errors="nltp-mark", newline="", closefd=bool(self.path)) as file:
            is_seekable, reported = file.seekable(), 0
            for number in itertools.count(1):
                try:
                    line = file.readline(LONGEST_TEXT + 1)
                except UnicodeError as error:  # UTF-16 without a byte-order mark
                    raise ValueError(f"{self}, line {number}: {error}: check --encoding") from None
                if is_seekable and (number % 64 == 0 or not 0 < len(line) < 256):
                    position = os.lseek(file.fileno(), 0, os.SEEK_CUR)
                    on_read(position - reported)
                    reported = position
                if fault := length_fault(line):
                    raise ValueError(f"{self}, line {number}: {fault}")
                # Joining files leaves their byte-order marks at the starts of lines.
                if not (line := line.removeprefix("\ufeff")):
                    return
                yield line

    def _undecodable(self, line: int) -> Record:
        advice = "name the encoding with --encoding, such as gb18030, big5 or utf-16"
        return Record(line, "", [], f"line {line}: the bytes are not {self.encoding.upper()}: {advice}")

    def _json_record(self, row: int, line: str) -> Record:
        if _UNDECODABLE in line:
            return self._undecodable(row)
        try:
            record = json.loads(line)
            if not isinstance(record, dict):
                raise ValueError("another kind of value")
            values = {name: _to_json(value) for name, value in record.items()}
        except (ValueError, RecursionError) as error:
            cause = f"{error.msg}: column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
            return Record(row, "", [], f"line {row}: not JSON Lines, which has one whole object a line ({cause})")
        try:
            name = find_field(self.field, record)
        except ValueError as error:
            return Record(row, "", list(values.items()), f"line {row}: {error}")
        text = record[name]
        if text is not None and not isinstance(text, str):
            return Record(row, "", list(values.items()), f"line {row}: {name!r} is {values[name][:40]}, not a string")
        del values[name]
        return Record(row, text or "", list(values.items()), NULL_TEXT if text is None else None)

    def _delimiter(self, header: str) -> str:
        """The one that gives the header the field or, failing that, the most columns."""

        def fit(delimiter: str) -> tuple[bool, int]:
            names = [name.strip().strip('"') for name in header.split(delimiter)]
            return any(_is_same_name(name, self.field) for name in names), len(names)

        return max("\t,;" if self.kind == "tsv" else ",\t;", key=fit)

    def _csv_records(self, lines: Iterator[str], delimiter: str) -> Iterator[Record]:
        """Rows are numbered as a spreadsheet shows them."""
        csv.field_size_limit(LONGEST_TEXT // 4)
        reader = csv.reader(lines, delimiter=delimiter, strict=True)
        names: list[str] = []
        column = 0
        for row in itertools.count(1):
            line = reader.line_num + 1
            try:
                cells = next(reader, None)
            except csv.Error as error:
                raise ValueError(f"{self}, line {line}: not CSV ({error}): check this row's quotation marks") from None
            if cells is None:
                return
            if not (content := "".join(cells)).strip():
                continue
            if not names:
                try:
                    column = cells.index(find_field(self.field, cells))
                except ValueError as error:
                    raise ValueError(f"{self}, line {line}, which should be the header: {error}") from None
                names = _column_names(cells)
            elif _UNDECODABLE in content:
                yield self._undecodable(line)._replace(row=row)
            elif "".join(cells[len(names) :]).strip():
                cause = f"{len(cells)} cells under a header of {len(names)}: quote any text that holds {delimiter!r}"
                yield Record(row, "", [], f"line {line}: {cause}")
            else:
                cells += [""] * (len(names) - len(cells))
                fields = [(name, _to_json(cells[at])) for at, name in enumerate(names) if at != column]
                yield Record(row, cells[column], fields)


def _is_same_name(first: str, second: str) -> bool:
    return first.strip().casefold() == second.strip().casefold()


def find_field(field: str, names: Iterable[str]) -> str:
    """The name that is `field`, exactly or else but for letter case and surrounding spaces."""
    names = list(names)
    found = [name for name in names if name == field] or [name for name in names if _is_same_name(name, field)]
    if len(found) > 1:
        raise ValueError(f"{len(found)} fields are named {field!r}: rename all but one")
    if not found:
        listed = ", ".join(repr(name[:40]) for name in names[:20]) or "none"
        raise ValueError(f"no field is named {field!r} (there are: {listed}): choose one with --field")
    return found[0]


def _column_names(header: list[str]) -> list[str]:
    """Distinct names: a column with no name, or with an earlier one's, gets its number."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column_{number}"
        while name in names:
            name += f"_{number}"
        names[name] = None
    return list(names)
