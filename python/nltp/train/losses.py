"""Each head's loss against gold labels, a teacher's scores, or a blend of the two."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from .batches import Questions
from .examples import IGNORED
from .recipe import Task

IMPOSSIBLE = -1e4


@dataclass(frozen=True)
class Scores:
    """A head's answers to the questions that count: no root, padding or filler."""

    items: Tensor  # [items, labels]; for a parser [words, heads]
    pairs: Tensor | None = None  # [pairs, labels]
    transitions: Tensor | None = None  # a CRF's [from, to]


def _arc_layout(questions: Questions) -> tuple[Tensor, Tensor]:
    """For each item, where its row of arc scores starts, and how many heads it can choose among."""
    widths = torch.tensor(questions.widths)
    row_widths = widths.repeat_interleave(widths)
    return row_widths.cumsum(0) - row_widths, torch.tensor(questions.sizes).repeat_interleave(widths)


def score(task: Task, head: Any, hidden: Tensor, questions: Questions) -> Scores:
    """`head` may be eager or scripted."""
    asked = (questions.tags != IGNORED).nonzero()[:, 0]
    if task in ("dep", "sdp"):
        arcs = head.arcs(hidden, questions.rows, questions.groups)
        starts, choices = (column[asked, None].to(hidden.device) for column in _arc_layout(questions))
        heads = torch.arange(max(questions.sizes), device=hidden.device)
        cells = (starts + heads).clamp(max=len(arcs) - 1)
        items = arcs.gather(0, cells.flatten()).view_as(cells).masked_fill(heads >= choices, IMPOSSIBLE)
    else:
        items = head.tags(hidden, questions.rows, questions.groups).index_select(0, asked.to(hidden.device))
    count = int((questions.labels != IGNORED).sum())
    if not count:
        return Scores(items)
    pairs = head.labels(hidden, questions.rows, questions.first, questions.second)[:count]
    return Scores(items, pairs, head.transitions() if task == "srl" else None)


def _gold_items(task: Task, questions: Questions, size: torch.Size) -> Tensor:
    """One-hot rows; in a graph a word's row may have several ones."""
    asked = questions.tags != IGNORED
    if task == "srl":
        return questions.tags[asked, None].float()
    if task not in ("dep", "sdp"):
        return functional.one_hot(questions.tags[asked], size[1]).float()
    real = questions.labels != IGNORED
    roots = torch.tensor(list(accumulate(questions.widths[:-1], initial=0)))
    root_of_item = roots.repeat_interleave(torch.tensor(questions.widths))
    dependents, heads = questions.first[real], questions.second[real]
    gold = torch.zeros(size)
    gold[asked.cumsum(0)[dependents] - 1, heads - root_of_item[heads]] = 1
    return gold


def log_partition(emissions: Tensor, lengths: list[int], transitions: Tensor) -> Tensor:
    """A CRF's log normaliser, summed over sequences that are packed end to end in `emissions`: [steps, tags]."""
    # The forward algorithm on probabilities, rescaled at each step, so that a step is one matrix product.
    peaks = emissions.detach().amax(1, keepdim=True)
    steps = pad_sequence(list(torch.split((emissions - peaks).exp(), lengths)), padding_value=1).unbind(0)
    moves, state, totals = transitions.exp(), None, []
    for step in steps:
        state = step if state is None else state @ moves * step
        totals.append(state.sum(1, keepdim=True))
        state = state / totals[-1]
    is_real = torch.arange(len(steps)) < torch.tensor(lengths)[:, None]
    return (torch.cat(totals, 1).log() * is_real.to(emissions.device)).sum() + peaks.sum()


def _expected_counts(teacher: Scores, lengths: list[int]) -> tuple[Tensor, ...]:
    """How often a CRF expects each tag at each step, and each transition: the gradients of its normaliser."""
    assert teacher.pairs is not None and teacher.transitions is not None
    emissions, transitions = (scores.clone().requires_grad_() for scores in (teacher.pairs, teacher.transitions))
    return torch.autograd.grad(
        log_partition(emissions, lengths, transitions), [emissions, transitions], materialize_grads=True
    )


def loss(
    task: Task, questions: Questions, ours: Scores, teacher: Scores | None = None, gold_share: float = 1
) -> Tensor:
    """The mean loss per item against `gold_share` * gold + (1 - `gold_share`) * the teacher's distribution."""

    def blend(gold: Tensor, taught: Tensor | None) -> Tensor:
        return gold if taught is None else torch.lerp(taught, gold, gold_share)

    count, device = len(ours.items), ours.items.device
    gold = _gold_items(task, questions, ours.items.shape).to(device)
    total = ours.items.new_zeros(())
    if task in ("sdp", "srl"):
        wanted = blend(gold, teacher.items.sigmoid() if teacher else None)
        total = total + functional.binary_cross_entropy_with_logits(ours.items, wanted, reduction="sum")
    if task != "srl":  # a graph's best tree is decoded too, so its heads also compete
        wanted = blend(gold / gold.sum(1, keepdim=True).clamp(min=1), teacher.items.softmax(1) if teacher else None)
        total = total + functional.cross_entropy(ours.items, wanted, reduction="sum")
    total = total / count / (2 if task == "sdp" else 1)
    if ours.pairs is None:
        return total

    size = len(ours.pairs)
    gold = functional.one_hot(questions.labels[:size], ours.pairs.size(1)).float().to(device)
    if ours.transitions is None:
        taught = None if teacher is None or teacher.pairs is None else teacher.pairs.softmax(1)
        return total + functional.cross_entropy(ours.pairs, blend(gold, taught))

    continues = (questions.first[:size].diff() == 0) & (questions.second[:size].diff() == 1)
    lengths = torch.cat([torch.tensor([-1]), (~continues).nonzero()[:, 0], torch.tensor([size - 1])]).diff().tolist()
    gold_moves = gold[:-1].T @ (gold[1:] * continues[:, None].to(device))
    taught_tags, taught_moves = _expected_counts(teacher, lengths) if teacher else (None, None)
    reward = (blend(gold, taught_tags) * ours.pairs).sum() + (blend(gold_moves, taught_moves) * ours.transitions).sum()
    # Most pairs are outside any argument, so the loss is spread over the words and not over the pairs.
    return total + (log_partition(ours.pairs, lengths, ours.transitions) - reward) / count
