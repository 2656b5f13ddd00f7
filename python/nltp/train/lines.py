"""What the corpus readers share: a file's numbered lines, and errors that name one."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from .sentence import Edge, Frame, Span

_QUOTED = re.compile(r'"([^"]|"")+"')
_LINE_END = re.compile(r"\r\n?|\n")


class DataError(ValueError):
    """A corpus or recipe that cannot be used as it is."""


class Row(NamedTuple):
    number: int
    text: str


@contextmanager
def at_line(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except (IndexError, KeyError, TypeError, ValueError) as error:
        cause = f"missing key {error}" if isinstance(error, KeyError) else error
        raise DataError(f"{path}, line {number}: {cause}") from None


def file_text(path: Path) -> str:
    """UTF-8, or UTF-16 with a byte-order mark."""
    content = path.read_bytes()
    encoding = "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        number = len(_LINE_END.split(error.object[: error.start].decode(encoding, "replace")))
        raise DataError(f"{path}, line {number}: {error}. Save the file as UTF-8") from None


def rows(path: Path) -> Iterator[Row]:
    """Joined files have a byte-order mark at each join."""
    lines = _LINE_END.split(file_text(path))
    return (Row(number, line.removeprefix("\ufeff").strip()) for number, line in enumerate(lines, 1))


def blocks(path: Path, comment: str) -> Iterator[list[Row]]:
    """Runs of lines between blank ones, less those that match `comment`."""
    is_comment = re.compile(comment).match
    block: list[Row] = []
    for row in rows(path):
        if not row.text and block:
            yield block
            block = []
        elif row.text and not is_comment(row.text):
            block.append(row)
    if block:
        yield block


def unquoted(cell: str) -> str:
    """A spreadsheet quotes a cell that has a comma or a quotation mark, and doubles the marks inside."""
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def checked_edge(dependent: int, head: str, label: str, size: int) -> Edge:
    if not head.isdecimal() or int(head) > size or int(head) == dependent + 1:
        raise ValueError(f"the head {head!r} is not 0 or another of the sentence's {size} words")
    if not label:
        raise ValueError(f"the arc from {head} has no label")
    return Edge(dependent, int(head) - 1 if int(head) else None, label)


def checked_frame(predicate: int, arguments: list[Span], size: int) -> Frame:
    if not 0 <= predicate < size or any(not 0 <= start < end <= size for start, end, _ in arguments):
        raise ValueError(f"a predicate or argument lies outside the sentence's {size} words")
    return Frame(predicate, arguments)
