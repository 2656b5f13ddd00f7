"""A featurized dataset's batches, and what each head is asked about them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .batches import Batch, Questions, draws
from .dataset import Dataset, Objective
from .examples import Examples
from .ragged import Integers, ranges, starts_of
from .recipe import task_of
from .teacher import Teacher


class Supervision(NamedTuple):
    questions: Questions
    share: float  # of the batch's rows


class Loader:
    def __init__(self, dataset: Dataset) -> None:
        self._recipe, self._device, self._sources = dataset.recipe, dataset.device, dataset.sources
        self._lengths = [examples.tokens.lengths for examples in dataset.corpora]
        self._examples = Examples.joined(dataset.corpora)
        self._corpus_of = np.repeat(np.arange(len(self._lengths)), [len(lengths) for lengths in self._lengths])
        self._row_in_corpus = np.concatenate([starts_of(lengths) for lengths in self._lengths])
        # NaN where a corpus follows the schedule.
        self._gold_shares = np.array([source.corpus.gold_share for source in self._sources], np.float32)
        # For each objective, which corpora have it, and which of those have gold labels.
        self._objectives: dict[Objective, tuple[NDArray[np.bool_], NDArray[np.bool_]]] = {
            objective: (
                np.array([objective in source.objectives for source in self._sources]),
                np.array([objective.head in source.corpus.heads for source in self._sources]),
            )
            for source in self._sources
            for objective in source.objectives
            if objective.head in self._examples.targets
        }

    def draws(self) -> Iterator[Integers]:
        return draws(self._lengths, [source.corpus.weight for source in self._sources], self._recipe.schedule)

    def step(self, sentences: Integers, gold_share: float) -> tuple[Batch, dict[Objective, Supervision]]:
        batch, supervisions = Batch(self._examples, sentences), {}
        corpora, gold_shares = self._corpus_of[batch.sentences], np.nan_to_num(self._gold_shares, nan=gold_share)
        for objective, (is_given, has_gold) in self._objectives.items():
            targets = self._examples.targets[objective.head]
            members = is_given[corpora] & (targets.rows.lengths[batch.sentences] > 0)
            if members.any():
                shares = (has_gold * gold_shares)[corpora[members]]
                taken = targets.take(batch.sentences[members])
                questions = Questions.of(task_of(objective.head), taken, batch.first_rows[members], shares)
                supervisions[objective] = Supervision(questions, float(batch.lengths[members].sum() / batch.rows))
        return batch, supervisions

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
