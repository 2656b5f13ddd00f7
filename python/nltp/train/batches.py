"""Samples examples and packs them into the rows that the network reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .examples import IGNORED, Examples, Targets
from .network import WORD_ROUNDING
from .ragged import Integers, ranges, starts_of
from .recipe import Schedule, Task


def _packed(values: Integers) -> Tensor:
    """With filler up to one of a few sizes, since a kernel is compiled or chosen for every row count."""
    rounding = max(32, 1 << max(0, len(values).bit_length() - 5))
    packed = np.zeros(len(values) + -len(values) % rounding, np.int64)
    packed[: len(values)] = values
    return torch.from_numpy(packed)


def _groups(sorted_lengths: Integers) -> Tensor:
    lengths, counts = np.unique(sorted_lengths, return_counts=True)
    return torch.from_numpy(np.stack([counts, lengths], 1).ravel())


@dataclass(frozen=True)
class Questions:
    """What one head is asked about a batch, and the right answers. Items index `rows`."""

    task: Task
    rows: Tensor  # [items]
    groups: Tensor
    asked: Tensor  # [questions], the items that count: no root, padding or filler
    tags: Tensor  # [questions]
    first: Tensor  # [pairs and filler], the dependents or predicates
    second: Tensor  # [pairs and filler], the heads or words
    labels: Tensor  # [pairs]
    gold_share: Tensor  # [items], how far the answers hold against a teacher's
    sentences: Tensor  # [items], as an index into the targets
    positions: Tensor  # [items], in the sentence
    sizes: Tensor  # [sentences], their items
    widths: Tensor  # [sentences], the same with padding
    longest: int
    predicates: int

    @classmethod
    def of(
        cls, task: Task, targets: Targets, first_rows: Integers, gold_share: NDArray[np.float32] | float = 1
    ) -> "Questions":
        """`first_rows` has each sentence's first row in the batch."""
        rows, tags, pairs = targets
        sizes = rows.lengths
        widths = sizes + -sizes % WORD_ROUNDING if task in ("dep", "sdp") else sizes
        order = np.argsort(widths, kind="stable")
        roots = np.empty_like(widths)
        roots[order] = starts_of(widths[order])
        sentences, items = np.repeat(order, widths[order]), ranges(roots, sizes)
        batch_rows = np.zeros_like(sentences)
        batch_rows[items] = rows.values + rows.spread(first_rows)
        is_asked, pair_roots = tags.values != IGNORED, pairs.spread(roots)
        return cls(
            task=task,
            rows=_packed(batch_rows),
            groups=_groups(widths),
            asked=torch.from_numpy(items[is_asked]),
            tags=torch.from_numpy(tags.values[is_asked].astype(np.int64)),
            first=_packed(pairs.values[:, 0] + pair_roots),
            second=_packed(pairs.values[:, 1] + pair_roots),
            labels=torch.from_numpy(pairs.values[:, 2].astype(np.int64)),
            gold_share=torch.from_numpy(np.broadcast_to(np.float32(gold_share), sizes.shape)[sentences]),
            sentences=torch.from_numpy(sentences),
            positions=torch.from_numpy(np.arange(len(sentences)) - roots[sentences]),
            sizes=torch.from_numpy(sizes),
            widths=torch.from_numpy(widths),
            longest=int(sizes.max()),
            predicates=int(np.count_nonzero(pairs.values[:, 1] == 1)) if task == "srl" else 0,
        )

    def to(self, device: torch.device) -> "Questions":
        """The network reads `groups` on the CPU."""
        tensors = {name: value for name, value in vars(self).items() if isinstance(value, Tensor) and name != "groups"}
        return replace(self, **{name: t.to(device, non_blocking=True) for name, t in tensors.items()})  # type: ignore[arg-type]


class Batch:
    """Some of the examples, shortest first."""

    def __init__(self, examples: Examples, sentences: Integers) -> None:
        self.sentences = sentences[np.argsort(examples.tokens.lengths[sentences], kind="stable")]
        tokens = examples.tokens.take(self.sentences)
        self.lengths, self.first_rows, self.rows = tokens.lengths, tokens.starts, len(tokens.values)
        self.tokens, self.shapes = _packed(tokens.values), _packed(examples.shapes.take(self.sentences).values)
        self.groups = _groups(self.lengths)


def consecutive_parts(lengths: Integers, rows: int) -> list[Integers]:
    """The sentences' indices, in parts of about `rows` rows."""
    part = (np.cumsum(lengths) - lengths // 2) // rows
    return np.split(np.arange(len(lengths)), np.flatnonzero(np.diff(part)) + 1)


def _chunks(lengths: Integers, rows: int, generator: np.random.Generator) -> Iterator[Integers]:
    """Endless epochs of chunks of about `rows` rows, each of sentences of nearly one length."""
    while True:
        order = np.argsort(lengths + generator.random(len(lengths)))
        parts = consecutive_parts(lengths[order], rows)
        yield from (order[parts[index]] for index in generator.permutation(len(parts)))


def draws(corpora: Sequence[Integers], weights: list[float], schedule: Schedule) -> Iterator[Integers]:
    """Each step's sentences, numbered across corpora, from their lengths. A corpus is drawn by a power of its size."""
    generator = np.random.default_rng(schedule.seed)
    streams = [_chunks(lengths, max(1, schedule.rows // schedule.draws), generator) for lengths in corpora]
    starts = starts_of(np.array([len(lengths) for lengths in corpora]))
    odds = np.array(weights) * np.array([lengths.sum() for lengths in corpora]) ** schedule.sampling_power
    while True:
        drawn = generator.choice(len(corpora), schedule.draws, p=odds / odds.sum())
        yield np.concatenate([next(streams[corpus]) + starts[corpus] for corpus in drawn])
