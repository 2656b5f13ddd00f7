"""Records from CSV and TSV."""

import csv
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from .._native import LONGEST_TEXT
from .lines import UNDECODABLE, Lines
from .records import Record, find_field, is_same_name, to_json

_LONGEST_CELL = LONGEST_TEXT // 4
_MOST_TITLE_ROWS = 20
_NEEDS_QUOTES = re.compile(r'[",;]|^$')  # where a spreadsheet quotes a cell of one line and no tab


class _Header(NamedTuple):
    row: int
    line: int
    source: list[str]
    delimiter: str
    cells: list[str]

    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


class _Splitter:
    """Cuts rows into cells as CSV does, where a quoted cell may run over several lines."""

    def __init__(self, lines: Lines) -> None:
        csv.field_size_limit(_LONGEST_CELL)
        self._lines = lines
        self._searched = 0  # the line up to which a quotation mark's partner was sought in vain

    def split(self, line: str, delimiter: str) -> tuple[list[str] | csv.Error, list[str]]:
        """The row that starts with `line`, and its lines."""
        source = [line]

        def feed() -> Iterator[str]:
            yield line
            if self._lines.number >= self._searched:  # or many stray marks would take quadratic time
                for following in self._lines:
                    source.append(following)
                    yield following

        try:
            return next(csv.reader(feed(), delimiter=delimiter, strict=True)), source
        except csv.Error as error:
            return error, source

    def keep_first(self, source: list[str]) -> None:
        """The lines after the first are rows of their own after all."""
        self._searched = max(self._searched, self._lines.number)
        self._lines.put_back(source[1:])


def table_records(lines: Lines, field: str, delimiters: str, quoting: str | None) -> Iterator[Record]:
    """Rows are numbered as a spreadsheet shows them. The first of `delimiters` wins a tie."""
    splitter = _Splitter(lines)
    header = _find_header(lines, splitter, field, delimiters, quoting)
    if header is None:
        return
    try:
        column = header.cells.index(find_field(field, header.cells))
    except ValueError as error:
        raise ValueError(f"line {header.line}, which should be the header: {error}") from None
    names = _column_names(header.cells)
    for row, line in enumerate(lines, header.row + 1):
        number = lines.number
        cells = _cells(line, splitter, header, quoting)
        if isinstance(cells, str):
            yield Record(row, "", [], f"line {number}: {lines.undecodable() if UNDECODABLE in line else cells}")
        elif not (content := "".join(cells)).strip():
            continue
        elif UNDECODABLE in content:
            yield Record(row, "", [], f"line {number}: {lines.undecodable()}")
        elif "".join(cells[len(names) :]).strip():
            cause = f"{len(cells)} cells under a header of {len(names)}: quote any text that holds {header.delimiter!r}"
            yield Record(row, "", [], f"line {number}: {cause}")
        else:
            cells += [""] * (len(names) - len(cells))
            fields = [(name, to_json(cells[at])) for at, name in enumerate(names) if at != column]
            yield Record(row, cells[column], fields)


def _bare_cells(line: str, delimiter: str) -> list[str]:
    return line.rstrip("\r\n").split(delimiter)


def _find_header(lines: Lines, splitter: _Splitter, field: str, delimiters: str, quoting: str | None) -> _Header | None:
    """The first row that has the field and only titles above it or, failing that, the fullest of the first rows."""

    def has_field(cells: list[str]) -> bool:
        return any(is_same_name(cell, field) for cell in cells)

    def fit(line: str, delimiter: str) -> tuple[bool, int]:
        cells = [cell.strip().strip('"') for cell in line.split(delimiter)]
        return has_field(cells), len(cells)

    def filled_rows() -> Iterator[_Header]:
        for row, line in enumerate(lines, 1):
            number, delimiter = lines.number, max(delimiters, key=lambda delimiter: fit(line, delimiter))
            cells, source = (None, [line]) if quoting == "none" else splitter.split(line, delimiter)
            if not isinstance(cells, list):
                splitter.keep_first(source)
                cells, source = _bare_cells(line, delimiter), [line]
            if (header := _Header(row, number, source, delimiter, cells)).filled():
                yield header

    rows, above = filled_rows(), list[_Header]()
    for header in itertools.islice(rows, _MOST_TITLE_ROWS + 1):
        if UNDECODABLE in "".join(header.cells):
            raise ValueError(f"line {header.line}: {lines.undecodable()}")
        # Below a row that is as full, the field's name is only a value.
        if has_field(header.cells) and all(title.filled() < max(header.filled(), 2) for title in above):
            if header.filled() > 1:
                return header
            # A title may be the field's name, as 评论 is above `编号,评论`.
            below = _peek_filled(lines)
            if not any(found and count > 1 for found, count in (fit(below, delimiter) for delimiter in delimiters)):
                return header
        above.append(header)
    return max((row for row in above if not has_field(row.cells)), key=_Header.filled, default=None)


def _peek_filled(lines: Lines) -> str:
    """The next line that is not a blank row, which stays unread."""
    seen = []
    for line in lines:
        seen.append(line)
        if line.strip(" \t\r\n,;"):
            break
    lines.put_back(seen)
    return seen[-1] if seen else ""


def _cells(line: str, splitter: _Splitter, header: _Header, quoting: str | None) -> list[str] | str:
    """The cells of the row that starts with `line`, or why it cannot be read."""
    bare = _bare_cells(line, header.delimiter)
    if '"' not in line or quoting == "none":
        return bare
    cells, source = splitter.split(line, header.delimiter)
    # Spreadsheets quote TSV as they do CSV. Databases and scripts do not, and there a quotation mark is text.
    is_open = not quoting and header.delimiter == "\t" and header.cells == _bare_cells(header.source[0], "\t")
    if isinstance(cells, csv.Error):
        splitter.keep_first(source)
        return bare if is_open else f"not CSV ({cells}): check this row's quotation marks"
    if not is_open:
        return cells
    if len(source) == 1:
        if len(cells) != len(bare):
            return bare if len(bare) == len(header.cells) else cells
        return [cell if _NEEDS_QUOTES.search(cell) else text for cell, text in zip(cells, bare, strict=True)]
    match _is_one_row(cells, source, header):
        case True:
            return cells
        case False:
            splitter.keep_first(source)
            return bare
        case None:
            return (
                f"the {len(source)} lines from here may be one quoted row or several rows: "
                "pass --quoting csv if a spreadsheet or pandas wrote the file, and otherwise --quoting none"
            )


def _is_one_row(cells: list[str], source: list[str], header: _Header) -> bool | None:
    """Whether lines of TSV, which read as the one row `cells` if quotation marks count, are meant so."""
    width = len(header.cells)
    if header.source[-1].endswith("\r\n") and not source[0].endswith("\r\n"):
        return True  # Excel ends rows with CRLF, and lines inside a cell with LF
    if width == 1:
        return None
    ends = [line.count("\t") + 1 for line in (source[0], source[-1])]
    if not any("\t" in cell for cell in cells) or not all(1 < count <= width for count in ends):
        return len(cells) <= width
    return False if ends == [width, width] or len(cells) != width else None


def _column_names(header: list[str]) -> list[str]:
    """Distinct names: a column with no name, or with an earlier one's, gets its number."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column_{number}"
        while name in names:
            name += f"_{number}"
        names[name] = None
    return list(names)
