"""Turns passages into numbers: the encoder's input, and what each head should answer."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .corpora import Passage, word_starts
from .network import Blueprint
from .recipe import task_of
from .sentence import UNSURE, Sentence, Span

Integers = NDArray[np.int32]
IGNORED = -100
NO_PAIRS = np.zeros((0, 3), np.int32)


@dataclass(frozen=True, slots=True)
class Target:
    """One head's answers for one sentence."""

    rows: Integers  # the head's items, as rows of the sentence
    tags: Integers  # a label per item, or IGNORED
    pairs: Integers  # [pairs, 3]: two items and their label


@dataclass(slots=True, eq=False)
class Example:
    tokens: Integers
    shapes: Integers
    targets: dict[str, Target]
    vectors: dict[str, NDArray[np.float16]] = field(default_factory=dict)  # each teacher's encoder output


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

    def example(self, passage: Passage) -> Example | None:
        """None for a sentence that is blank or longer than the window."""
        tokens, shapes, unit_starts = self._vocabulary.features(passage.text)
        if not 0 < len(unit_starts) <= self._window:
            return None
        targets = {}
        first_rows: dict[int, list[int]] = {}
        for head, view in passage.views.items():
            if id(view.words) not in first_rows:
                starts = word_starts(passage.text, view.words)
                first_rows[id(view.words)] = [max(1, bisect_right(unit_starts, start)) for start in starts]
            if len(view.words) <= self._window:
                targets[head] = self._target(head, view, first_rows[id(view.words)], len(tokens))
        return Example(np.array(tokens, np.int32), np.array(shapes, np.int32), targets)

    def _target(self, head: str, view: Sentence, first_rows: list[int], size: int) -> Target:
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
            return Target(np.arange(size, dtype=np.int32), np.array(tags, np.int32), NO_PAIRS)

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
        rows, tags = [0, *first_rows], [IGNORED, *word_tags]
        return Target(np.array(rows, np.int32), np.array(tags, np.int32), np.array(pairs, np.int32).reshape(-1, 3))
