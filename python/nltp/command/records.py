"""A text with what stood beside it in its file."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from ..batching import text_weight

NULL_TEXT = "the text is null"

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Record(NamedTuple):
    row: int
    text: str
    fields: list[tuple[str, str]]  # the others: names, and values as JSON
    fault: str | None = None  # why there is no text
    now: str = ""  # when the text was written, if that is known

    def weight(self) -> int:
        """Its share of a batch. The fields count too, since a CSV has them again for each word."""
        return text_weight(self.text) + sum(len(value) for _, value in self.fields)


def times_of(batch: list[Record]) -> list[str] | None:
    nows = [record.now for record in batch]
    return nows if any(nows) else None


def is_same_name(first: str, second: str) -> bool:
    return first.strip().casefold() == second.strip().casefold()


def find_field(field: str, names: Iterable[str], option: str = "--field") -> str:
    """The name that is `field`, exactly or else but for letter case and surrounding spaces."""
    names = list(names)
    found = [name for name in names if name == field] or [name for name in names if is_same_name(name, field)]
    if len(found) > 1:
        raise ValueError(f"{len(found)} fields are named {field!r}: rename all but one")
    if not found:
        listed = ", ".join(repr(name[:40]) for name in names[:20]) or "none"
        raise ValueError(f"no field is named {field!r} (there are: {listed}): choose one with {option}")
    return found[0]
