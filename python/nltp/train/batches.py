"""Samples examples and packs them into the rows that the network reads."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

import numpy as np
import torch
from torch import Tensor

from .examples import IGNORED, Example, Integers, Target
from .network import WORD_ROUNDING
from .recipe import Schedule, Task, task_of

_ROW_ROUNDING = 32  # oneDNN compiles a kernel for every row count that it meets


def _packed(parts: Sequence[Integers], filler: int = 0) -> Tensor:
    joined = np.concatenate(parts)
    filling = np.full((-len(joined) % _ROW_ROUNDING, *joined.shape[1:]), filler)
    return torch.from_numpy(np.concatenate([joined, filling], dtype=np.int64))


def _groups(lengths: Sequence[int]) -> Tensor:
    return torch.tensor([[len(list(run)), length] for length, run in groupby(lengths)]).flatten()


@dataclass(frozen=True)
class Questions:
    """What one head is asked about a batch, and the right answers. Items index `rows`."""

    rows: Tensor  # [items]
    groups: Tensor
    tags: Tensor  # [items]
    first: Tensor  # [pairs], the dependents or predicates
    second: Tensor  # [pairs], the heads or words
    labels: Tensor  # [pairs]
    sizes: list[int]  # each sentence's items
    widths: list[int]  # the same with padding

    @classmethod
    def of(cls, task: Task, placed: list[tuple[int, Target]]) -> "Questions":
        """`placed` has each target with its sentence's first row in the batch."""
        placed = sorted(placed, key=lambda item: len(item[1].rows))
        sizes = [len(target.rows) for _, target in placed]
        widths = [size + -size % WORD_ROUNDING if task in ("dep", "sdp") else size for size in sizes]
        rows, tags, pairs = [], [], []
        for (row, target), size, width, item in zip(placed, sizes, widths, accumulate([0, *widths]), strict=False):
            rows += [target.rows + row, np.zeros(width - size, np.int32)]
            tags += [target.tags, np.full(width - size, IGNORED, np.int32)]
            pairs.append(target.pairs + np.array([item, item, 0], np.int32))
        first, second, labels = _packed(pairs, IGNORED).unbind(1)
        return cls(
            _packed(rows), _groups(widths), _packed(tags, IGNORED), first.relu(), second.relu(), labels, sizes, widths
        )


class Batch:
    def __init__(self, examples: list[Example]) -> None:
        self.examples = sorted(dict.fromkeys(examples), key=lambda example: len(example.tokens))
        lengths = [len(example.tokens) for example in self.examples]
        self.first_row = dict(zip(self.examples, accumulate(lengths[:-1], initial=0), strict=True))
        self.tokens = _packed([example.tokens for example in self.examples])
        self.shapes = _packed([example.shapes for example in self.examples])
        self.groups = _groups(lengths)

    def questions(self, head: str, examples: list[Example]) -> Questions:
        """For some of the batch's examples, which have a target for `head`."""
        return Questions.of(task_of(head), [(self.first_row[example], example.targets[head]) for example in examples])


def _chunks(examples: list[Example], rows: int, generator: random.Random) -> Iterator[list[Example]]:
    """Endless epochs of chunks of about `rows` rows, each of sentences of nearly one length."""
    while True:
        chunks: list[list[Example]] = [[]]
        for example in sorted(generator.sample(examples, len(examples)), key=lambda example: len(example.tokens)):
            if chunks[-1] and (len(chunks[-1]) + 0.5) * len(example.tokens) > rows:
                chunks.append([])
            chunks[-1].append(example)
        generator.shuffle(chunks)
        yield from chunks


def draws(
    corpora: list[list[Example]], weights: list[float], schedule: Schedule
) -> Iterator[list[tuple[int, list[Example]]]]:
    """Each step's chunks with their corpus's index. A corpus is drawn in proportion to a power of its size."""
    generator = random.Random(schedule.seed)
    streams = [_chunks(examples, schedule.rows // schedule.draws, generator) for examples in corpora]
    sizes = [sum(len(example.tokens) for example in examples) for examples in corpora]
    odds = [weight * size**schedule.sampling_power for weight, size in zip(weights, sizes, strict=True)]
    while True:
        yield [
            (index, next(streams[index])) for index in generator.choices(range(len(corpora)), odds, k=schedule.draws)
        ]
