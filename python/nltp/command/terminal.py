"""What the command says on standard error."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_Row = TypeVar("_Row")
_BAR_CELLS = 20
_SECONDS_BETWEEN_DRAWINGS = 0.2
_CLEAR_LINE = "\r\x1b[K"


def describe(message: object) -> str:
    if isinstance(message, OSError) and message.filename:
        return f"{message.filename}: {message.strerror}"
    return str(message)


def report(message: object) -> None:
    """Prints a message, in which a file's name or content cannot act as an escape sequence."""
    text = "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in describe(message))
    print(f"{_CLEAR_LINE if sys.stderr.isatty() else ''}nltp: {text}", file=sys.stderr)


class Progress:
    """A bar on a terminal, and nothing elsewhere. `total` is the input's size in bytes, or 0 if that is unknown."""

    def __init__(self, total: int, wanted: bool) -> None:
        self._total, self._shown = total, wanted and sys.stderr.isatty()
        self._bytes = self._rows_read = self._rows = 0
        self._started, self._drawn = time.monotonic(), 0.0

    def add_bytes(self, count: int) -> None:
        self._bytes += count

    def reading(self, rows: Iterable[_Row]) -> Iterator[_Row]:
        """Counts rows as they are read. Reading runs ahead of the results, so its bytes alone would flatter the bar."""
        for row in rows:
            self._rows_read += 1
            yield row

    def add_rows_read(self, count: int) -> None:
        self._rows_read += count

    def add_rows(self, count: int) -> None:
        """Rows that have been written."""
        self._rows += count
        now = time.monotonic()
        if self._shown and now - self._drawn >= _SECONDS_BETWEEN_DRAWINGS:
            self._drawn = now
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            print(_CLEAR_LINE + self._line(now - self._started)[: width - 1], end="", file=sys.stderr, flush=True)

    def _line(self, seconds: float) -> str:
        rows = f"{self._rows:,} rows"
        if not self._total or not self._bytes or not self._rows:
            return rows
        share = min(self._bytes / self._total * self._rows / self._rows_read, 1)
        left = round(seconds / share - seconds)
        return f"[{'#' * int(share * _BAR_CELLS):{_BAR_CELLS}}] {share:4.0%}  {rows}  {left // 60}:{left % 60:02} left"

    def close(self) -> None:
        if self._drawn:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
