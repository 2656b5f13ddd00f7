"""Turns passages into numbers: the encoder's input, and what each head should answer."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .. import _native
from .corpora import Passage, word_starts
from .network import Blueprint
from .ragged import Integers, Ragged
from .recipe import task_of
from .sentence import UNSURE, Sentence, Span

IGNORED = -100
_Target = tuple[Sequence[int], Sequence[int], Sequence[tuple[int, int, int]]]


class Targets(NamedTuple):
    """One head's answers for each sentence. A sentence that has none has no rows."""

    rows: Ragged  # the head's items, as rows of the sentence
    tags: Ragged  # a label per item, or IGNORED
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
            kinds = {span.label for view in views for span in view.entities or []} - {UNSURE}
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

    def examples(self, passages: Iterable[Passage]) -> tuple[list[str], Examples]:
        """The texts that are neither blank nor longer than the window, shortest first, and their examples."""
        read = ((passage, *self._vocabulary.features(passage.text)) for passage in passages)
        kept = [
            (passage.text, array("i", tokens), bytes(shapes), self._targets(passage, unit_starts))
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

    def _targets(self, passage: Passage, unit_starts: list[int]) -> dict[str, _Target]:
        targets = {}
        first_rows: dict[int, list[int]] = {}
        for head, view in passage.views.items():
            if id(view.words) not in first_rows:
                starts = word_starts(passage.text, view.words)
                first_rows[id(view.words)] = [max(1, bisect_right(unit_starts, start)) for start in starts]
            if len(view.words) <= self._window:
                targets[head] = self._target(head, view, first_rows[id(view.words)], len(unit_starts) + 2)
        return targets

    def _target(self, head: str, view: Sentence, first_rows: list[int], size: int) -> _Target:
        ids, task = self._ids[head], task_of(head)
        if task in ("seg", "ner"):
            bounds = [*first_rows, size - 1]
            spans = [Span(i, i + 1, "") for i in range(len(first_rows))] if task == "seg" else view.entities or []
            tags = [IGNORED, *[0] * (size - 2), IGNORED]
            for start, end, label in spans:
                if (length := bounds[end] - bounds[start]) > 0:
                    tags[bounds[start] : bounds[end]] = [
                        IGNORED if label == UNSURE else ids[f"{place}-{label}" if label else place]
                        for place in _places(length)
                    ]
            return range(size), tags, ()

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
