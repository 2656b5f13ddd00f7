"""A prepared course's batches, and what each head is asked about them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .batches import Batch, Questions, draws
from .examples import Examples
from .lessons import Course, Lesson
from .ragged import Integers, ranges, starts_of
from .recipe import task_of
from .teacher import Teacher


class Exercise(NamedTuple):
    questions: Questions
    share: float  # of the batch's rows


class Timetable:
    def __init__(self, course: Course) -> None:
        self._recipe, self._device, self._sources = course.recipe, course.device, course.sources
        self._lengths = [examples.tokens.lengths for examples in course.corpora]
        self._examples = Examples.joined(course.corpora)
        self._corpus_of = np.repeat(np.arange(len(self._lengths)), [len(lengths) for lengths in self._lengths])
        self._row_in_corpus = np.concatenate([starts_of(lengths) for lengths in self._lengths])
        # For each lesson, which corpora have it, and which of those have gold labels.
        self._lessons: dict[Lesson, tuple[NDArray[np.bool_], NDArray[np.bool_]]] = {
            lesson: (
                np.array([lesson in source.lessons for source in self._sources]),
                np.array([lesson.head in source.corpus.heads for source in self._sources]),
            )
            for source in self._sources
            for lesson in source.lessons
            if lesson.head in self._examples.targets
        }

    def draws(self) -> Iterator[Integers]:
        return draws(self._lengths, [corpus.weight for corpus in self._recipe.train], self._recipe.schedule)

    def step(self, sentences: Integers, gold_share: float) -> tuple[Batch, dict[Lesson, Exercise]]:
        batch, exercises = Batch(self._examples, sentences), {}
        corpora = self._corpus_of[batch.sentences]
        for lesson, (is_given, has_gold) in self._lessons.items():
            targets = self._examples.targets[lesson.head]
            pupils = is_given[corpora] & (targets.rows.lengths[batch.sentences] > 0)
            if pupils.any():
                shares = has_gold[corpora[pupils]] * np.float32(gold_share)
                taken = targets.take(batch.sentences[pupils])
                questions = Questions.of(task_of(lesson.head), taken, batch.first_rows[pupils], shares)
                exercises[lesson] = Exercise(questions, float(batch.lengths[pupils].sum() / batch.rows))
        return batch, exercises

    def teachers_vectors(self, teacher: Teacher, batch: Batch) -> Tensor:
        """In the batch's rows, with zeros for sentences that the teacher has not read."""
        corpora = self._corpus_of[batch.sentences]
        tables = {index: s.vectors[teacher] for index, s in enumerate(self._sources) if teacher in s.vectors}
        width = next(iter(tables.values())).size(1)
        hidden = torch.zeros(len(batch.tokens), width, dtype=torch.half, device=self._device)
        for index, vectors in tables.items():
            if (members := corpora == index).any():
                starts = (self._row_in_corpus[batch.sentences[members]], batch.first_rows[members])
                stored, wanted = (torch.from_numpy(ranges(first, batch.lengths[members])) for first in starts)
                found = vectors.index_select(0, stored.to(vectors.device, non_blocking=True)).to(self._device)
                hidden.index_copy_(0, wanted.to(self._device, non_blocking=True), found)
        return hidden if hidden.is_cuda else hidden.float()
