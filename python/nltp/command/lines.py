"""A file's bytes as lines of text."""

import codecs
import io
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Self

from .._native import LONGEST_TEXT, length_fault

# No codec decodes to a lone surrogate, so one can mark bad bytes until their line is known.
UNDECODABLE = "\udcff"
codecs.register_error("nltp-mark", lambda error: (UNDECODABLE, getattr(error, "end", 0)))

_PIECE = 1 << 16  # characters
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",  # it starts like the next
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_BE: "utf-16",
}


def encoding_of(file: io.BufferedReader, named: str) -> str:
    """A byte-order mark outranks the encoding that the user named."""
    start = file.peek(4)
    return next((name for mark, name in _BYTE_ORDER_MARKS.items() if start.startswith(mark)), named)


class Lines:
    """Lines with their endings, which a reader may put back. `on_read` is told of the bytes read from a file."""

    def __init__(self, file: io.BufferedReader, encoding: str, on_read: Callable[[int], None]) -> None:
        self._file = io.TextIOWrapper(file, encoding_of(file, encoding), "nltp-mark", newline="")
        self._on_read, self._is_seekable, self._reported = on_read, file.seekable(), 0
        self._ahead: deque[str] = deque()
        self._begun = ""  # the start of the line after those
        self._ended = False  # a terminal would wait for a second Ctrl-D
        self.number = 0  # of the last line given

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        if self._ahead:
            line = self._ahead.popleft()
        else:
            line, self._begun = self._begun + self._read(LONGEST_TEXT + 1), ""
        if fault := length_fault(line):
            raise ValueError(f"line {self.number + 1}: {fault}")
        # Joining files leaves their byte-order marks at the starts of lines.
        if not (line := line.removeprefix("\ufeff")):
            raise StopIteration
        self.number += 1
        return line

    def put_back(self, lines: Sequence[str]) -> None:
        self._ahead.extendleft(reversed(lines))
        self.number -= len(lines)

    def opening(self) -> str:
        """The start of the first line that is not blank, which stays unread."""
        while piece := self._read(_PIECE):
            content = piece.removeprefix("\ufeff").strip()
            if len(piece) == _PIECE and not piece.endswith("\n"):
                self._begun = piece
                return content
            self._ahead.append(piece)
            if content:
                return content
        return ""

    def pieces(self) -> Iterator[str]:
        """The rest in parts of bounded size, for a format in which a line may be of any length."""
        yield ("".join(self._ahead) + self._begun).removeprefix("\ufeff")
        while piece := self._read(_PIECE):
            yield piece

    def undecodable(self) -> str:
        advice = "name the encoding with --encoding, such as gb18030, big5 or utf-16"
        return f"the bytes are not {self._file.encoding.upper()}: {advice}"

    def _read(self, limit: int) -> str:
        try:
            line = "" if self._ended else self._file.readline(limit)
        except UnicodeError as error:  # UTF-16 without a byte-order mark
            raise ValueError(f"line {self.number + 1}: {error}: check --encoding") from None
        self._ended = not line
        if self._is_seekable and (self.number % 64 == 0 or not 0 < len(line) < 256):
            position = os.lseek(self._file.fileno(), 0, os.SEEK_CUR)
            self._on_read(position - self._reported)
            self._reported = position
        return line
