"""Corpora in JSON: a record a line, or an array of records."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, StrictInt, StringConstraints, ValidationError

from .lines import DataError, at_line, checked_frame, file_text, rows
from .sentence import Sentence, Span

_Visible = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Argument(BaseModel):
    label: _Visible
    words: tuple[StrictInt, StrictInt]


class _Frame(BaseModel):
    predicate: StrictInt
    arguments: list[_Argument]


class _Record(BaseModel):
    words: list[_Visible] = Field(min_length=1)
    frames: list[_Frame]


def causes(error: ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}".removeprefix(": ") for e in error.errors())


def is_array(path: Path) -> bool:
    return file_text(path).lstrip().startswith("[")


def _records(path: Path) -> Iterator[tuple[str, object]]:
    """Each with its place, for messages."""
    if is_array(path):
        try:
            records = json.loads(file_text(path))
        except json.JSONDecodeError as error:
            raise DataError(f"{path}, line {error.lineno}: {error.msg}") from None
        yield from ((f"{path}, record {number}", record) for number, record in enumerate(records, 1))
        return
    for number, text in rows(path):
        if text:
            with at_line(path, number):
                record = json.loads(text)
            yield f"{path}, line {number}", record


def read_frames(path: Path) -> Iterator[Sentence]:
    """`{"words": [...], "frames": [{"predicate": 1, "arguments": [{"label", "words"}]}]}`"""
    for place, fields in _records(path):
        try:
            record = _Record.model_validate(fields)
            frames = [
                checked_frame(frame.predicate, [Span(*a.words, a.label) for a in frame.arguments], len(record.words))
                for frame in record.frames
            ]
        except ValueError as error:
            raise DataError(f"{place}: {causes(error) if isinstance(error, ValidationError) else error}") from None
        yield Sentence(record.words, frames=frames)


def read_json_text(path: Path) -> Iterator[Sentence]:
    """Every string in the records, as unlabelled text."""
    return (Sentence([text]) for _, record in _records(path) for text in _strings(record) if text)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value.strip()
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
