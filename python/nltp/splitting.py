"""Sentence splitting, which needs no model."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from . import _native


class SentenceSpan(NamedTuple):
    """A sentence, and the slice of the input that it is."""

    text: str
    start: int
    end: int


def sentences(text: str, *, max_length: int | None = None, hard_wrapped: bool = False) -> list[SentenceSpan]:
    """Splits `text` as a reader would.

    Sentences of more than `max_length` characters are cut at their best internal boundaries, though never inside a
    number, Latin word or link. In `hard_wrapped` text a single line break ends nothing.
    """
    spans = _native.sentence_spans(text, _positive("max_length", max_length), hard_wrapped, [True] * 5)
    return [SentenceSpan(text[start:end], start, end) for start, end in spans]


def _positive(name: str, value: int | None) -> int | None:
    if value is not None and value < 1:
        raise ValueError(f"{name} must be at least 1, not {value}")
    return value


@dataclass
class StnSplit:
    """LTP 4.2's splitter, with its switches."""

    use_zh: bool = True
    use_en: bool = True
    bracket_as_entity: bool = True
    zh_quote_as_entity: bool = True
    en_quote_as_entity: bool = True

    def split(self, text: str, limit: int | None = None) -> list[str]:
        switches = [self.use_zh, self.use_en, self.zh_quote_as_entity, self.en_quote_as_entity, self.bracket_as_entity]
        spans = _native.sentence_spans(text, _positive("limit", limit), False, switches)
        return [text[start:end] for start, end in spans]

    def batch_split(self, batch_text: Iterable[str], threads: int = 8, limit: int | None = None) -> list[str]:
        """One flat list. `threads` is ignored: one is fast enough."""
        texts = [batch_text] if isinstance(batch_text, str) else batch_text
        return [sentence for text in texts for sentence in self.split(text, limit)]
