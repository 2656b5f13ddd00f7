"""A run's training data: each corpus's examples, and who teaches each head on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch

from .batches import draws
from .corpora import Passage, read_passages
from .examples import Example, Featurizer
from .models import labels_in, merged_labels
from .network import Blueprint
from .readers import DataError
from .recipe import Corpus, Recipe, task_of
from .teacher import Teacher


class Lesson(NamedTuple):
    head: str
    teacher: Teacher | None
    has_gold: bool


@dataclass(frozen=True)
class Step:
    examples: list[Example]
    lessons: dict[Lesson, list[Example]]


class Course:
    def __init__(self, recipe: Recipe, data: Path, window: int, device: torch.device) -> None:
        self._recipe, self._device = recipe, device
        self._teachers: dict[str, Teacher] = {}
        self._passages = [read_passages(corpus, data, window, recipe.segmenter) for corpus in recipe.train]
        self._lessons = [self._lessons_of(corpus) for corpus in recipe.train]
        self.examples: list[list[Example]] = []

    def _lessons_of(self, corpus: Corpus) -> list[Lesson]:
        lessons = []
        for head in [*corpus.heads, *corpus.taught]:
            name = corpus.teacher or self._recipe.teachers.get(task_of(head))
            if name and name not in self._teachers:
                self._teachers[name] = Teacher(name, self._device)
            lessons.append(Lesson(head, self._teachers[name] if name else None, head in corpus.heads))
        return lessons

    def passages(self) -> list[Passage]:
        return [passage for passages in self._passages for passage in passages]

    def labels(self) -> dict[str, list[str]]:
        taught = [{head: teacher.labels(head)} for lessons in self._lessons for head, teacher, _ in lessons if teacher]
        return merged_labels(*taught, labels_in(self.passages()))

    def prepare(self, blueprint: Blueprint, cache: Path | None) -> None:
        """Makes the examples and, given a `cache` for their output, has the teachers read them."""
        featurizer = Featurizer(blueprint)
        for corpus, passages, lessons in zip(self._recipe.train, self._passages, self._lessons, strict=True):
            kept = [(passage.text, example) for passage in passages if (example := featurizer.example(passage))]
            if not kept:
                raise DataError(
                    f"{', '.join(corpus.files)}: every sentence is longer than {blueprint.window} characters"
                )
            self.examples.append([example for _, example in kept])
            for teacher in {lesson.teacher for lesson in lessons}:
                if teacher and cache:
                    teacher.read([text for text, _ in kept], self.examples[-1], cache)
        self._passages.clear()

    def steps(self) -> Iterator[Step]:
        for chunks in draws(self.examples, [corpus.weight for corpus in self._recipe.train], self._recipe.schedule):
            step = Step([example for _, chunk in chunks for example in chunk], {})
            for corpus, chunk in chunks:
                for lesson in self._lessons[corpus]:
                    if pupils := [
                        example for example in chunk if lesson.head in example.targets or not lesson.has_gold
                    ]:
                        step.lessons.setdefault(lesson, []).extend(pupils)
            yield step
