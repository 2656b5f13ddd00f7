"""A run's training data: each corpus's examples, and the teacher of each head on it."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from ..catalog import model_digest
from .corpora import Passage, read_held_out, read_passages
from .examples import Examples, Featurizer
from .models import labels_in, merged_labels
from .network import Blueprint
from .readers import DataError
from .recipe import Corpus, Recipe, task_of
from .rehearsal import Rehearsal, unused_labels
from .teacher import Teacher

_REHEARSAL_SHARE = 1 / 3  # of the other corpora's odds


class Objective(NamedTuple):
    """One term of the loss."""

    head: str
    teacher: Teacher | None


@dataclass
class Source:
    """A corpus, as far as it has been prepared."""

    corpus: Corpus
    passages: list[Passage]
    objectives: list[Objective]
    texts: list[str] = field(default_factory=list)
    vectors: dict[Teacher, Tensor] = field(default_factory=dict)


def _size(passages: list[Passage]) -> int:
    return sum(len(passage.text) + 2 for passage in passages)


class Dataset:
    def __init__(self, recipe: Recipe, data: Path, window: int, device: torch.device) -> None:
        self.recipe, self.device = recipe, device
        self._teachers: dict[str, Teacher] = {}
        held_out = read_held_out(recipe.held_out, data, window)
        self.sources = [
            Source(corpus, read_passages(corpus, data, window, recipe.segmenter, held_out), self._objectives(corpus))
            for corpus in recipe.train
        ]
        self.corpora: list[Examples] = []
        self.label_sets: dict[str, Tensor] = {}

    def _objectives(self, corpus: Corpus) -> list[Objective]:
        objectives = []
        for head in dict.fromkeys([*corpus.heads, *corpus.taught]):
            names = corpus.teacher or self.recipe.teachers.get(task_of(head), [])
            teachers = [self._teacher(name) for name in ([names] if isinstance(names, str) else names)]
            if corpus.teacher and head not in corpus.taught:  # the gold labels may be for a head that is new
                teachers = [teacher for teacher in teachers if head in teacher.blueprint.labels]
            objectives += [Objective(head, teacher) for teacher in teachers] or [Objective(head, None)]
        return objectives

    def _teacher(self, name: str) -> Teacher:
        return self._teachers.setdefault(name, Teacher(name, self.device))

    def passages(self) -> list[Passage]:
        return [passage for source in self.sources for passage in source.passages]

    def labels(self) -> dict[str, list[str]]:
        taught = [{head: teacher.labels(head)} for s in self.sources for head, teacher in s.objectives if teacher]
        return merged_labels(*taught, labels_in(self.passages()))

    def keep_unused_labels(self, model: str, start: Blueprint) -> dict[str, list[str]]:
        """Adds examples of the labels that the starting model's heads would otherwise unlearn. Returns those labels."""
        kept, passages, power = {}, self.passages(), self.recipe.schedule.sampling_power
        sources = list(self.sources)
        for head, needed in self.labels().items():
            original = head if head in start.labels else self.recipe.copied_heads.get(head, head)
            if original not in start.labels or head in self.recipe.replace_labels:
                continue
            if unused := unused_labels(head, start.labels[original], needed, passages):
                kept[head], rehearsal = unused, Rehearsal(model, original, head, unused)
                rehearsal.complete(passages)
                if general := rehearsal.general_passages():
                    odds = sum(s.corpus.weight * _size(s.passages) ** power for s in sources if head in s.corpus.heads)
                    weight = _REHEARSAL_SHARE * odds / _size(general) ** power
                    corpus = Corpus(files=["rehearsal"], format="text", heads={head: []}, marks=unused, weight=weight)
                    self.sources.append(Source(corpus, general, [Objective(head, None)]))
        return kept

    def digest(self) -> str:
        """Of the featurized corpora and their teachers."""
        digest = hashlib.sha256(repr([model_digest(name) for name in self._teachers]).encode())
        for source, examples in zip(self.sources, self.corpora, strict=True):
            digest.update(repr(source.texts).encode())
            for head in source.corpus.heads:
                for column in examples.targets.get(head, ()):
                    digest.update(column.values.tobytes() + column.lengths.tobytes())
        return digest.hexdigest()

    def featurize(self, blueprint: Blueprint) -> None:
        """Makes `corpora` and `label_sets`."""
        featurizer = Featurizer(blueprint)
        for source in self.sources:
            source.texts, examples = featurizer.examples(source.passages, source.corpus.marks)
            if not source.texts:
                files = ", ".join(source.corpus.files)
                raise DataError(f"{files}: every sentence is longer than {blueprint.window} characters")
            self.corpora.append(examples)
            source.passages.clear()
        self.label_sets = {head: torch.from_numpy(sets).to(self.device) for head, sets in featurizer.label_sets()}

    def consult_teachers(self, cache: Path) -> None:
        """Has the teachers read their corpora, and the first pseudo-label them for heads that have no gold labels."""
        for source, examples in zip(self.sources, self.corpora, strict=True):
            for teacher in dict.fromkeys(teacher for _, teacher in source.objectives if teacher):
                source.vectors[teacher] = teacher.read(source.texts, cache)
                if taught := [head for head in source.corpus.taught if head not in examples.targets]:
                    examples.targets.update(teacher.pseudo_label(taught, examples, source.vectors[teacher]))
