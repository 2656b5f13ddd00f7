"""What one actor does: it opens a model, and adds documents to Arrow tables."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import pyarrow as pa
import pyarrow.json

from .._native import Document, json_bytes, length_fault
from ..catalog import StrPath
from ..dating import written
from ..ltp import LTP

_NUMBER_OR_ISO = ("value", "low", "high")


def document_type(tasks: Iterable[str], scheme: str = "ltp") -> pa.DataType:
    """The Arrow type of `Document.to_dict()` with these tasks.

    A column has one type, so a `value`, `low` or `high` in ISO 8601 goes into `value_iso`, `low_iso` or `high_iso`.
    """
    tasks = set(tasks)
    index, text = pa.int32(), pa.string()

    def list_of(**fields: pa.DataType) -> pa.DataType:
        return pa.list_(pa.struct(fields.items()))

    def of_task(task: str, **fields: pa.DataType) -> dict[str, pa.DataType]:
        return fields if task in tasks else {}

    span = {"label": text, "text": text, "start": index, "end": index, "words": pa.list_(index)}
    reading = {name + end: kind for name in _NUMBER_OR_ISO for end, kind in (("", pa.float64()), ("_iso", text))}
    reading |= {"unit": text, "per": text, "date": text, "approximate": pa.bool_()}
    spans, entities = list_of(**span), list_of(**span, **reading if scheme == "detailed" else {})
    labels = of_task("pos", pos=text) | of_task("dep", head=index, deprel=text)
    sentences = list_of(
        start=index,
        end=index,
        words=list_of(text=text, start=index, end=index, **labels),
        **of_task("ner", entities=entities),
        **of_task("srl", frames=list_of(predicate=index, arguments=spans)),
        **of_task("sdp", edges=list_of(dependent=index, head=index, label=text)),
    )
    return pa.struct([("text", text), ("sentences", sentences)])


class Settings(NamedTuple):
    """What an actor needs to open its model."""

    model: StrPath
    scheme: str
    tasks: list[str]
    split: bool
    entries: list[Any]  # the dictionary, as the engine gives and takes it
    device: str = "cpu"
    threads: int = 1

    @classmethod
    def checked(
        cls, model: StrPath, scheme: str, tasks: Iterable[str] | None, split: bool, dictionaries: Sequence[StrPath]
    ) -> Self:
        """Opens the model here, so that a mistake is one plain error and not a failure in every actor."""
        ltp = LTP(model, "cpu", scheme=scheme, threads=1)
        for path in dictionaries:
            ltp.init_dict(path)
        names = ltp.tasks if tasks is None else [tasks] if isinstance(tasks, str) else list(tasks)
        ltp.analyze([], names)
        if Path(model).expanduser().absolute() == ltp._model:
            model = ltp._model  # an actor has another working folder
        return cls(model, scheme, [name.strip().lower() for name in names], split, ltp._engine.entries())


class Analyzer:
    """An actor's model."""

    def __init__(self, settings: Settings) -> None:
        self._ltp = LTP(settings.model, settings.device, scheme=settings.scheme, threads=settings.threads)
        self._ltp._engine.add_entries(settings.entries)
        self._tasks, self._split = settings.tasks, settings.split

    def documents(self, texts: list[str], now: list[str] | None = None) -> list[Document]:
        return self._ltp.analyze(texts, self._tasks, split=self._split, now=now)

    def __call__(
        self, table: pa.Table, column: str, output: str, now_column: str | None = None, now: str = ""
    ) -> pa.Table:
        """`now` is the time of rows that have none in `now_column`."""
        check_columns(table.column_names, column, output, now_column)
        cells = table[column]
        if cells.type in (pa.string(), pa.large_string(), pa.string_view()):
            cells = cells.cast(pa.large_binary())  # Arrow does not check UTF-8, and one bad cell must not fail the rest
        texts = [_text(cell) for cell in cells.to_pylist()]
        usable, nows = [], []
        for row, time in enumerate(table[now_column].to_pylist() if now_column else [None] * len(texts)):
            if isinstance(text := texts[row], str):
                try:
                    nows.append(written(time).strip() or now)
                    usable.append(text)
                except ValueError as error:
                    texts[row] = error
        documents = iter(json_bytes(self.documents(usable, nows)))
        lines = [b'{"row":%b}\n' % (next(documents) if isinstance(text, str) else b"null") for text in texts]
        errors = pa.array([None if isinstance(text, str) else str(text) for text in texts], pa.string())
        return table.append_column(output, self._parsed(lines)).append_column(f"{output}_error", errors)

    def _parsed(self, lines: list[bytes]) -> pa.ChunkedArray:
        """Arrow reads the core's JSON, so no word becomes a Python object."""
        kind = document_type(self._tasks, self._ltp.scheme)
        if not lines:
            return pa.chunked_array([], kind)
        for name in _NUMBER_OR_ISO if self._ltp.scheme == "detailed" else ():
            # Inside a JSON string the quotation marks would be escaped.
            lines = [line.replace(f',"{name}":"'.encode(), f',"{name}_iso":"'.encode()) for line in lines]
        reading = pyarrow.json.ReadOptions(use_threads=False, block_size=max(16 << 20, *map(len, lines)))
        parsing = pyarrow.json.ParseOptions(explicit_schema=pa.schema([("row", kind)]))
        return pyarrow.json.read_json(pa.BufferReader(b"".join(lines)), reading, parsing)["row"]


def check_columns(names: list[str], column: str, output: str, now_column: str | None = None) -> None:
    for option, name in (("column", column), ("now_column", now_column or column)):
        if name not in names:
            raise ValueError(f"no column is named {name!r} (there are: {', '.join(names)}): choose one with {option}=")
    if taken := {output, f"{output}_error"}.intersection(names):
        raise ValueError(f"the column {taken.pop()!r} exists already: choose another name with output=")


def _text(cell: object) -> str | ValueError:
    if cell is None:
        return ValueError("the text is null")
    if not isinstance(cell, str | bytes):
        return ValueError(f"the text is {type(cell).__name__}, not a string")
    content = cell.encode(errors="surrogatepass") if isinstance(cell, str) else cell
    try:
        text = content.decode()
    except UnicodeDecodeError as error:
        return ValueError(f"the text is not UTF-8 at byte {error.start}")
    return ValueError(fault) if (fault := length_fault(text)) else text
