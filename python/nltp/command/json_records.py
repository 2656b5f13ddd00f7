"""Records from JSON Lines, and from JSON that takes no heed of lines."""

import json
import re
from collections.abc import Iterator

from .._native import LONGEST_TEXT
from .lines import UNDECODABLE, Lines
from .records import NULL_TEXT, Record, find_field, to_json

# An array of records, or an indented object. Not a title in brackets above a table.
_FREE_FORM = re.compile(r'\[\s*(?:[{"\]]|null|$)|\{$')
_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_LONGEST_TOKEN = 16  # other than a string or a run of digits
_decode = json.JSONDecoder().raw_decode


def is_json(opening: str) -> bool:
    return opening.startswith("{") or bool(_FREE_FORM.match(opening))


def json_records(lines: Lines, opening: str, field: str) -> Iterator[Record]:
    if _FREE_FORM.match(opening):
        for row, (value, source) in enumerate(_Scanner(lines).items(), 1):
            if UNDECODABLE in source:
                yield Record(row, "", [], f"record {row}: {lines.undecodable()}")
            else:
                yield _record(row, "record", {field: value} if isinstance(value, str | None) else value, field)
    else:
        yield from (_line_record(lines, line, field) for line in lines if line.strip())


def _line_record(lines: Lines, line: str, field: str) -> Record:
    row = lines.number
    if UNDECODABLE in line:
        return Record(row, "", [], f"line {row}: {lines.undecodable()}")
    try:
        return _record(row, "line", json.loads(line), field)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg}: column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        return Record(row, "", [], f"line {row}: not JSON Lines, which has one whole object a line ({cause})")


def _record(row: int, unit: str, value: object, field: str) -> Record:
    if not isinstance(value, dict):
        return Record(row, "", [], f"{unit} {row}: {to_json(value)[:40]} is not an object with fields")
    values = {name: to_json(member) for name, member in value.items()}
    try:
        name = find_field(field, value)
    except ValueError as error:
        return Record(row, "", list(values.items()), f"{unit} {row}: {error}")
    text = value[name]
    if text is not None and not isinstance(text, str):
        return Record(row, "", list(values.items()), f"{unit} {row}: {name!r} is {values[name][:40]}, not a string")
    del values[name]
    return Record(row, text or "", list(values.items()), NULL_TEXT if text is None else None)


class _Scanner:
    """Gives an array's items one by one, so that the file need not fit in memory."""

    def __init__(self, lines: Lines) -> None:
        self._lines, self._pieces = lines, lines.pieces()
        self._text, self._at = "", 0
        self._line = 1  # at the start of `_text`

    def items(self) -> Iterator[tuple[object, str]]:
        """Each value and its source. Values outside an array count too, as `jq` prints them."""
        while mark := self._peek():
            if mark != "[":
                yield self._value()
                continue
            self._at += 1
            while self._peek() != "]":
                yield self._value()
                if self._peek() == ",":
                    self._at += 1
                elif self._peek() != "]":
                    raise self._fault("Expecting ',' or ']'", self._at)
            self._at += 1

    def _peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _value(self) -> tuple[object, str]:
        while True:
            try:
                value, end = _decode(self._text, self._at)
            except json.JSONDecodeError as error:
                may_be_cut = error.msg.startswith("Unterminated") or len(self._text) - error.pos < _LONGEST_TOKEN
                if may_be_cut and self._read_more():
                    continue
                raise self._fault(error.msg, error.pos) from None
            except (ValueError, RecursionError) as error:
                raise self._fault(str(error), self._at) from None
            may_be_cut = isinstance(value, int | float) and len(self._text) - end < _LONGEST_TOKEN
            if not (may_be_cut and self._read_more()):
                break
        source, self._at = self._text[self._at : end], end
        return value, source

    def _read_more(self) -> bool:
        """Doubles what is unread, so that decoding a long value again and again takes linear time."""
        unread, added, size = len(self._text) - self._at, [], 0
        if unread > LONGEST_TEXT:
            raise self._fault(f"a record is over the limit of {LONGEST_TEXT >> 20} MiB", self._at)
        for piece in self._pieces:
            added.append(piece)
            if (size := size + len(piece)) > unread:
                break
        if size:
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at = "".join([self._text[self._at :], *added]), 0
        return size > 0

    def _fault(self, cause: str, at: int) -> ValueError:
        line = self._line + self._text.count("\n", 0, at)
        if UNDECODABLE in self._text[self._at : at + 1]:
            return ValueError(f"line {line}: {self._lines.undecodable()}")
        place = repr(self._text[at : at + 20]) if at < len(self._text) else "the end of the file"
        return ValueError(f"line {line}: not JSON ({cause.removesuffix(' at')} at {place})")
