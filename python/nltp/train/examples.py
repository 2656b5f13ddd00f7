"""Turns passages into numbers: the encoder's input, and what each head should answer."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .corpora import Passage, word_starts
from .network import Blueprint
from .ragged import Integers, Ragged
from .recipe import task_of
from .sentence import OUTSIDE, Sentence, choices, is_one_type

IGNORED = -100
_Target = tuple[Sequence[int], Sequence[int], Sequence[tuple[int, int, int]]]


class Targets(NamedTuple):
    """One head's answers for each sentence. A sentence that has none has no rows."""

    rows: Ragged  # the head's items, as rows of the sentence
    tags: Ragged  # for each item a label, a set of labels (see `Featurizer.label_sets`) or IGNORED
    pairs: Ragged  # two items and their label

    @classmethod
    def none(cls, sentences: int) -> "Targets":
        empty = Ragged(np.zeros(0, np.int16), np.zeros(sentences, np.int64))
        return cls(empty, empty, Ragged(empty.values.reshape(0, 3), empty.lengths))

    @classmethod
    def joined(cls, parts: Sequence["Targets"]) -> "Targets":
        return cls(*map(Ragged.joined, zip(*parts, strict=True)))

    def take(self, sentences: Integers) -> "Targets":
        return Targets(*(column.take(sentences) for column in self))


@dataclass(frozen=True)
class Examples:
    """Sentences as the encoder reads them, and each head's answers."""

    tokens: Ragged
    shapes: Ragged
    targets: dict[str, Targets]

    def __len__(self) -> int:
        return len(self.tokens.lengths)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        heads = dict.fromkeys(head for part in parts for head in part.targets)
        return cls(
            Ragged.joined([part.tokens for part in parts]),
            Ragged.joined([part.shapes for part in parts]),
            {h: Targets.joined([part.targets.get(h) or Targets.none(len(part)) for part in parts]) for h in heads},
        )


def labels_of(head: str, views: Iterable[Sentence]) -> list[str]:
    """The labels that a head needs for these sentences, in the order that the core's decoders rely on."""
    match task_of(head):
        case "seg":
            return ["B", "I", "E", "S"]
        case "pos":
            return sorted({tag for view in views for tag in view.tags or []})
        case "ner":
            labels = {span.label for view in views for span in view.entities or []}
            kinds = set(filter(is_one_type, labels))
            return ["O", *(f"{place}-{kind}" for kind in sorted(kinds) for place in "BIES")]
        case "dep":
            return sorted({edge.label for view in views for edge in view.tree or []})
        case "sdp":
            return sorted({edge.label for view in views for edge in view.graph or []})
        case "srl":
            kinds = {span.label for view in views for frame in view.frames or [] for span in frame.arguments}
            return ["O", *(f"{place}-{kind}" for kind in sorted(kinds) for place in "BI")]


def _places(length: int) -> str:
    return "S" if length == 1 else "B" + "I" * (length - 2) + "E"


class Featurizer:
    def __init__(self, blueprint: Blueprint) -> None:
        self._vocabulary = _native.Vocabulary(blueprint.vocabulary.model_dump_json())
        self._ids = {head: {label: i for i, label in enumerate(labels)} for head, labels in blueprint.labels.items()}
        self._window = blueprint.window
        self._set_ids: dict[str, dict[frozenset[str], int]] = {}

    def label_sets(self) -> Iterator[tuple[str, NDArray[np.bool_]]]:
        """For each head that has had partial labels, the labels that each tag allows: [tags, labels]."""
        for head, sets in self._set_ids.items():
            labels = self._ids[head]
            yield head, np.array([[label in allowed for label in labels] for allowed in (*zip(labels), *sets)])

    def _any_of(self, head: str, labels: Iterable[str]) -> int:
        """The tag of an item that may have any of `labels`. Those of sets follow those of single labels."""
        ids = self._ids[head]
        allowed = frozenset(label for label in labels if label in ids)
        if len(allowed) == 1:
            return ids[min(allowed)]
        if not allowed:
            return IGNORED
        sets = self._set_ids.setdefault(head, {})
        return sets.setdefault(allowed, len(ids) + len(sets))

    def _outside_tag(self, head: str, marks: list[str] | None) -> int:
        """Outside a corpus's entities there may be any of a type that it does not mark."""
        return self._any_of(head, [OUTSIDE] if marks is None else (t for t in self._ids[head] if t[2:] not in marks))

    def examples(self, passages: Iterable[Passage], marks: list[str] | None = None) -> tuple[list[str], Examples]:
        """The texts that are neither blank nor longer than the window, shortest first, and their examples."""
        outside = {head: self._outside_tag(head, marks) for head in self._ids if task_of(head) == "ner"}
        read = ((passage, *self._vocabulary.features(passage.text)) for passage in passages)
        kept = [
            (passage.text, array("i", tokens), bytes(shapes), self._targets(passage, unit_starts, outside))
            for passage, tokens, shapes, unit_starts in read
            if 0 < len(unit_starts) <= self._window
        ]
        kept.sort(key=lambda sentence: len(sentence[1]))
        texts, tokens, shapes, found = zip(*kept, strict=True) if kept else ((), (), (), ())
        targets = {}
        for head in dict.fromkeys(head for heads in found for head in heads):
            rows, tags, pairs = zip(*(heads.get(head, ((), (), ())) for heads in found), strict=True)
            targets[head] = Targets(Ragged.of(rows), Ragged.of(tags), Ragged.of(pairs, 3))
        lengths = np.fromiter(map(len, tokens), np.int64)
        return list(texts), Examples(
            Ragged(np.frombuffer(b"".join(tokens), np.intc), lengths),
            Ragged(np.frombuffer(b"".join(shapes), np.uint8), lengths),
            targets,
        )

    def _targets(self, passage: Passage, unit_starts: list[int], outside: dict[str, int]) -> dict[str, _Target]:
        targets: dict[str, _Target] = {}
        first_rows: dict[int, list[int]] = {}
        for head, view in passage.views.items():
            if id(view.words) not in first_rows:
                starts = word_starts(passage.text, view.words)
                first_rows[id(view.words)] = [max(1, bisect_right(unit_starts, start)) for start in starts]
            if len(view.words) <= self._window:
                size, rows = len(unit_starts) + 2, first_rows[id(view.words)]
                if task_of(head) == "seg":
                    targets[head] = range(size), self._word_tags(head, view, [*rows, size - 1]), ()
                elif task_of(head) == "ner":
                    targets[head] = range(size), self._entity_tags(head, view, [*rows, size - 1], outside[head]), ()
                else:
                    targets[head] = self._word_target(head, view, rows)
        return targets

    def _word_tags(self, head: str, view: Sentence, bounds: list[int]) -> list[int]:
        tags = [IGNORED] * (bounds[-1] + 1)
        for index, (start, end) in enumerate(pairwise(bounds)):
            if end - start > 1 and view.open_words and view.open_words[index]:
                tags[start], tags[end - 1] = self._any_of(head, "BS"), self._any_of(head, "ES")
            elif end > start:
                tags[start:end] = [self._ids[head][place] for place in _places(end - start)]
        return tags

    def _entity_tags(self, head: str, view: Sentence, bounds: list[int], outside: int) -> list[int]:
        ids, tags = self._ids[head], [IGNORED, *[outside] * (bounds[-1] - 1), IGNORED]
        for first, last, label in view.entities or []:
            start, end = bounds[first], bounds[last]
            if not is_one_type(label):
                allowed = (tag for tag in ids if (tag[2:] or tag) in choices(label))
                tags[start:end] = [self._any_of(head, allowed)] * (end - start)
            elif end > start:
                tags[start:end] = [ids[f"{place}-{label}"] for place in _places(end - start)]
        return tags

    def _word_target(self, head: str, view: Sentence, first_rows: list[int]) -> _Target:
        ids, task = self._ids[head], task_of(head)
        pairs: list[tuple[int, int, int]] = []
        word_tags = [0] * len(first_rows)
        if task == "pos":
            word_tags = [ids[tag] for tag in view.tags or []]
        elif task == "srl":
            for predicate, arguments in view.frames or []:
                word_tags[predicate] = 1
                roles = [0] * len(first_rows)
                for start, end, label in arguments:
                    roles[start:end] = [ids[f"B-{label}"], *[ids[f"I-{label}"]] * (end - start - 1)]
                pairs += [(predicate + 1, word, role) for word, role in enumerate(roles, 1)]
        else:
            edges = (view.tree if task == "dep" else view.graph) or []
            pairs = [(word + 1, 0 if head is None else head + 1, ids[label]) for word, head, label in edges]
        return [0, *first_rows], [IGNORED, *word_tags], pairs
