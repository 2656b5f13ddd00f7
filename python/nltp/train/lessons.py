"""A run's training data: each corpus's examples, and who teaches each head on it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from .corpora import Passage, folded_texts, read_passages
from .examples import Examples, Featurizer
from .models import labels_in, merged_labels
from .network import Blueprint
from .readers import DataError
from .recipe import Corpus, Recipe, task_of
from .teacher import Teacher


class Lesson(NamedTuple):
    head: str
    teacher: Teacher | None


@dataclass
class Source:
    """A corpus, as far as it has been prepared."""

    corpus: Corpus
    passages: list[Passage]
    lessons: list[Lesson]
    texts: list[str] = field(default_factory=list)
    vectors: dict[Teacher, Tensor] = field(default_factory=dict)


class Course:
    def __init__(self, recipe: Recipe, data: Path, window: int, device: torch.device) -> None:
        self.recipe, self.device = recipe, device
        self._teachers: dict[str, Teacher] = {}
        held_out = folded_texts(recipe.held_out, data, window)
        self.sources = [
            Source(corpus, read_passages(corpus, data, window, recipe.segmenter, held_out), self._lessons_of(corpus))
            for corpus in recipe.train
        ]
        self.corpora: list[Examples] = []

    def _lessons_of(self, corpus: Corpus) -> list[Lesson]:
        lessons = []
        for head in dict.fromkeys([*corpus.heads, *corpus.taught]):
            names = corpus.teacher or self.recipe.teachers.get(task_of(head), [])
            teachers = [self._teacher(name) for name in ([names] if isinstance(names, str) else names)]
            lessons += [Lesson(head, teacher) for teacher in teachers] or [Lesson(head, None)]
        return lessons

    def _teacher(self, name: str) -> Teacher:
        return self._teachers.setdefault(name, Teacher(name, self.device))

    def passages(self) -> list[Passage]:
        return [passage for source in self.sources for passage in source.passages]

    def labels(self) -> dict[str, list[str]]:
        taught = [{head: teacher.labels(head)} for s in self.sources for head, teacher in s.lessons if teacher]
        return merged_labels(*taught, labels_in(self.passages()))

    def featurize(self, blueprint: Blueprint) -> None:
        """Makes `corpora`, unless that is done."""
        featurizer = Featurizer(blueprint)
        for source in self.sources[len(self.corpora) :]:
            source.texts, examples = featurizer.examples(source.passages)
            if not source.texts:
                files = ", ".join(source.corpus.files)
                raise DataError(f"{files}: every sentence is longer than {blueprint.window} characters")
            self.corpora.append(examples)
            source.passages.clear()

    def consult_teachers(self, cache: Path) -> None:
        """Has the teachers read their corpora, and the first pose the questions for heads that have no gold labels."""
        for source, examples in zip(self.sources, self.corpora, strict=True):
            for teacher in dict.fromkeys(teacher for _, teacher in source.lessons if teacher):
                source.vectors[teacher] = teacher.read(source.texts, cache)
                if taught := [head for head in source.corpus.taught if head not in examples.targets]:
                    examples.targets.update(teacher.pose(taught, examples, source.vectors[teacher]))
