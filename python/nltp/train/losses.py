"""Each head's loss against gold labels, a teacher's scores, or a blend of the two.

Nothing here reads a value back from the device, so that a GPU is never left waiting.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from .batches import Questions
from .crf import Sequences, expectation

IMPOSSIBLE = -1e4


@dataclass(frozen=True)
class Scores:
    """A head's answers to the questions that count: no root, padding or filler."""

    items: Tensor  # [questions, labels]; for a parser [words, heads]
    pairs: Tensor | None = None  # [pairs, labels]
    transitions: Tensor | None = None  # a CRF's [from, to]


def score(head: Any, hidden: Tensor, questions: Questions) -> Scores:
    """`head` may be eager or scripted."""
    if questions.task in ("dep", "sdp"):
        items = _arc_rows(head.arcs(hidden, questions.rows, questions.groups), questions)
    else:
        items = head.tags(hidden, questions.rows, questions.groups).index_select(0, questions.asked)
    if not len(questions.labels):
        return Scores(items)
    pairs = head.labels(hidden, questions.rows, questions.first, questions.second)[: len(questions.labels)]
    return Scores(items, pairs, head.transitions() if questions.task == "srl" else None)


def _arc_rows(arcs: Tensor, questions: Questions) -> Tensor:
    widths = questions.widths[questions.sentences]
    starts = (widths.cumsum(0) - widths)[questions.asked, None]
    heads = torch.arange(questions.longest, device=arcs.device)
    is_beyond = heads >= questions.sizes[questions.sentences[questions.asked], None]
    cells = (starts + heads).clamp(max=len(arcs) - 1)
    return arcs.gather(0, cells.flatten()).view_as(cells).masked_fill(is_beyond, IMPOSSIBLE)


def _one_hot(labels: Tensor, like: Tensor) -> Tensor:
    return torch.zeros_like(like).scatter_(1, labels[:, None], 1.0)


def _gold_items(questions: Questions, like: Tensor) -> Tensor:
    """One-hot rows; in a graph a word's row may have several ones."""
    if questions.task == "srl":
        return questions.tags[:, None].float()
    if questions.task not in ("dep", "sdp"):
        return _one_hot(questions.tags, like)
    dependents, heads = questions.first[: len(questions.labels)], questions.second[: len(questions.labels)]
    cells = dependents * like.size(1) + questions.positions[heads]
    gold = like.new_zeros(len(questions.rows) * like.size(1)).scatter_(0, cells, 1.0)
    return gold.view(-1, like.size(1)).index_select(0, questions.asked)


def loss(questions: Questions, ours: Scores, teacher: Scores | None = None, label_sets: Tensor | None = None) -> Tensor:
    """The mean loss per item against gold share * gold + (1 - gold share) * the teacher's distribution.

    Where a tag allows a set of labels, the teacher divides the gold among them. Without one the head itself does, which
    gives the gradient of the set's likelihood.
    """
    task, count, share = questions.task, max(1, len(ours.items)), questions.gold_share[questions.asked, None]
    if label_sets is None:
        gold = _gold_items(questions, ours.items)
    else:
        gold = (teacher or ours).items.detach().masked_fill(~label_sets[questions.tags], -torch.inf).softmax(1)
    total = ours.items.new_zeros(())
    if task in ("sdp", "srl"):
        wanted = teacher.items.sigmoid().lerp(gold, share) if teacher else gold
        total = total + functional.binary_cross_entropy_with_logits(ours.items, wanted, reduction="sum")
    if task != "srl":  # a graph's best tree is decoded too, so its heads also compete
        gold = gold / gold.sum(1, keepdim=True).clamp(min=1) if task == "sdp" else gold
        wanted = teacher.items.softmax(1).lerp(gold, share) if teacher else gold
        total = total + functional.cross_entropy(ours.items, wanted, reduction="sum")
    total = total / count / (2 if task == "sdp" else 1)
    if ours.pairs is None:
        return total

    gold, share = _one_hot(questions.labels, ours.pairs), questions.gold_share[questions.first[: len(ours.pairs)], None]
    if task == "srl":  # most pairs are outside any argument, so the loss is spread over the words and not the pairs
        return total + _sequence_loss(questions, ours, teacher, gold, share) / count
    wanted = gold if teacher is None or teacher.pairs is None else teacher.pairs.softmax(1).lerp(gold, share)
    return total + functional.cross_entropy(ours.pairs, wanted)


def _sequence_loss(questions: Questions, ours: Scores, teacher: Scores | None, gold: Tensor, share: Tensor) -> Tensor:
    """The CRF's loss over each predicate's sequence of roles."""
    assert ours.pairs is not None and ours.transitions is not None
    words = questions.second[: len(gold)]
    from_start = questions.positions[words] - 1
    from_end = questions.sizes[questions.sentences[words]] - 2 - from_start
    owner = (from_start == 0).cumsum(0) - 1
    sequences = Sequences(owner, from_start, from_end, questions.predicates, questions.longest - 1)
    emissions, transitions, weights = [ours.pairs], [ours.transitions], [torch.ones_like(share)]
    if teacher and teacher.pairs is not None and teacher.transitions is not None:
        emissions, transitions = [*emissions, teacher.pairs], [*transitions, teacher.transitions]
        weights, gold_weight = [*weights, 1 - share], share
    else:
        gold_weight = weights[0]
    expected = expectation(torch.stack(emissions), torch.stack(transitions), sequences, torch.stack(weights))
    tags, moves = gold * gold_weight, gold[:-1].T @ (gold * gold_weight * (from_start > 0)[:, None])[1:]
    if len(emissions) > 1:
        tags, moves = tags + expected.tags[1] * weights[1], moves + expected.moves[1]
    # The normaliser, to first order around these scores: its own value and gradient, without a graph through the loop.
    linear = (expected.tags[0] * ours.pairs).sum() + (expected.moves[0] * ours.transitions).sum()
    reward = (tags * ours.pairs).sum() + (moves * ours.transitions).sum()
    return expected.log_partition[0] + linear - linear.detach() - reward
