"""Reads a recipe's corpus into passages: one sentence's text, and each head's view of it."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

from ..ltp import LTP
from ..splitting import sentences as split_sentences
from .conversion import CONVERSIONS
from .conversion.recut import recut
from .held_out import HeldOut
from .readers import READERS, DataError, format_of
from .recipe import Corpus, Task, task_of
from .sentence import Sentence, Span

LAYER_OF_TASK: dict[Task, str] = {
    "seg": "words",
    "pos": "tags",
    "ner": "entities",
    "dep": "tree",
    "sdp": "graph",
    "srl": "frames",
}
_LATIN = re.compile(r"[0-9A-Za-zÀ-ɏ０-９Ａ-Ｚａ-ｚ]{2}")


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    views: dict[str, Sentence]


def text_of(words: list[str]) -> str:
    """The words run together, but for a space that keeps two Latin words or two numbers apart."""
    parts = words[:1]
    for before, word in pairwise(words):
        is_spaced = _LATIN.fullmatch(before[-1] + word[0]) and not (before[-1].isdigit() and word[0].islower())
        parts.append(" " + word if is_spaced else word)
    return "".join(parts)


def word_starts(text: str, words: list[str]) -> list[int]:
    starts, at = [], 0
    for word in words:
        at = text.index(word, at)
        starts.append(at)
        at += len(word)
    return starts


def entity_bounds(text: str, view: Sentence) -> list[Span]:
    """The entities, by characters."""
    starts = word_starts(text, view.words)
    return [Span(starts[a], starts[b - 1] + len(view.words[b - 1]), label) for a, b, label in view.entities or []]


def _read_sentences(file: Path, format: str | None, window: int) -> list[Sentence]:
    return [part for whole in READERS[format_of(str(file), format)](file) for part in _split(whole, window)]


def read_held_out(files: dict[str, str], folder: Path, window: int) -> HeldOut:
    found = (sentence for file, format in files.items() for sentence in _read_sentences(folder / file, format, window))
    return HeldOut("".join(sentence.words) for sentence in found)


def read_passages(
    corpus: Corpus, folder: Path, window: int, segmenter: str, held_out: HeldOut | None = None
) -> list[Passage]:
    sentences: list[Sentence] = []
    for file in corpus.files:
        found = _read_sentences(folder / file, corpus.format, window)
        found = [sentence for sentence in found if not held_out or "".join(sentence.words) not in held_out]
        for step in corpus.convert:
            found = list(filter(None, map(_conversion(step), found)))
        if not found:
            raise DataError(f"{folder / file} has no sentences")
        count = min(corpus.limit or len(found), len(found))
        sentences += [found[index * len(found) // count] for index in range(count)]

    passages = [Passage(text_of(sentence.words), {}) for sentence in sentences]
    converted: dict[tuple[str, ...], list[Sentence | None]] = {(): list(sentences)}
    for head, steps in corpus.heads.items():
        for done, step in enumerate(steps):
            if (key := tuple(steps[: done + 1])) not in converted:
                converted[key] = _convert(step, converted[key[:-1]], passages, segmenter)
        layer = LAYER_OF_TASK[task_of(head)]
        for passage, view in zip(passages, converted[tuple(steps)], strict=True):
            if view is not None and getattr(view, layer) is not None:
                passage.views[head] = view
        if not any(head in passage.views for passage in passages):
            raise DataError(f"{', '.join(corpus.files)}: no sentence has the {layer} that {head} learns from")
    return passages


def _convert(step: str, views: list[Sentence | None], passages: list[Passage], segmenter: str) -> list[Sentence | None]:
    if step == "recut":
        cuts = LTP(segmenter).cut([passage.text for passage in passages])
        return [view and recut(view, words) for view, words in zip(views, cuts, strict=True)]
    convert = _conversion(step)
    return [view and convert(view) for view in views]


def _conversion(name: str) -> Callable[[Sentence], Sentence | None]:
    if name not in CONVERSIONS:
        raise DataError(f"unknown conversion {name!r}: choose among {', '.join(CONVERSIONS)}, and for a head recut")
    return CONVERSIONS[name]


def _split(paragraph: Sentence, window: int) -> Iterator[Sentence]:
    """Cuts a paragraph where inference would. A sentence with a tree, graph or roles is one sentence already."""
    if paragraph.tree or paragraph.graph or paragraph.frames is not None:
        yield paragraph
        return
    text = text_of(paragraph.words)
    spans = split_sentences(text, max_length=window)
    if len(paragraph.words) == 1 and not paragraph.entities and not paragraph.tags:
        yield from (Sentence([span.text], entities=paragraph.entities) for span in spans)
        return
    starts = word_starts(text, paragraph.words)
    cuts = [span.start for span in spans[1:]]
    if paragraph.tags is None and paragraph.entities is not None:
        paragraph, starts = _with_cuts_between_entities(paragraph, starts, cuts)
    inside = {index for start, end, _ in paragraph.entities or [] for index in range(start + 1, end)}
    indices = {bisect_left(starts, cut) for cut in cuts} - inside
    for start, end in pairwise(sorted({0, *indices, len(starts)})):
        yield Sentence(
            paragraph.words[start:end],
            paragraph.tags and paragraph.tags[start:end],
            paragraph.universal_tags and paragraph.universal_tags[start:end],
            paragraph.entities
            and [Span(s - start, e - start, label) for s, e, label in paragraph.entities if start <= s < end],
        )


def _with_cuts_between_entities(paragraph: Sentence, starts: list[int], cuts: list[int]) -> tuple[Sentence, list[int]]:
    """In entity data a "word" may be all the text between two entities, so the cuts are made inside it."""
    pieces = []
    for word, start in zip(paragraph.words, starts, strict=True):
        inner = [cut - start for cut in cuts if start < cut < start + len(word)]
        pieces.append([(word[a:b], start + a) for a, b in pairwise([0, *inner, len(word)])])
    index = list(accumulate(map(len, pieces), initial=0))
    entities = [Span(index[start], index[end], label) for start, end, label in paragraph.entities or []]
    flat = [piece for word in pieces for piece in word]
    return Sentence([word for word, _ in flat], entities=entities), [start for _, start in flat]
