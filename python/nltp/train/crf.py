"""What a linear-chain CRF expects, by the forward-backward algorithm. These are its normaliser's gradients too."""

from typing import NamedTuple

import torch
from torch import Tensor


class Expectation(NamedTuple):
    log_partition: Tensor  # [models], summed over the sequences
    tags: Tensor  # [models, steps, tags]
    moves: Tensor  # [models, from, to]


class Sequences(NamedTuple):
    """Sequences that are packed end to end: for each step, which it belongs to and how far it is from either end."""

    owner: Tensor
    from_start: Tensor
    from_end: Tensor
    number: int
    longest: int


@torch.no_grad()
def expectation(emissions: Tensor, transitions: Tensor, sequences: Sequences, weights: Tensor) -> Expectation:
    """For several models at once: [models, steps, tags] and [models, from, to]. A step's moves count by its weight."""
    models, _, tags = emissions.shape
    peaks = emissions.amax(2, keepdim=True)
    odds, moves = (emissions - peaks).exp().transpose(0, 1), transitions.exp()
    # Both directions of all models advance together, on probabilities that are rescaled at each step.
    states = odds.new_ones(sequences.longest, 2, models, sequences.number, tags)
    states[sequences.from_start, 0, :, sequences.owner] = odds
    states[sequences.from_end, 1, :, sequences.owner] = odds
    both_ways, previous = torch.cat([moves, moves.transpose(1, 2)]), None
    for state in states.flatten(1, 2).unbind(0):
        if previous is not None:
            state.mul_(torch.bmm(previous, both_ways))
        previous = state.div_(state.sum(2, keepdim=True))

    is_first = (sequences.from_start == 0)[:, None]
    before = states[sequences.from_start - 1, 0, :, sequences.owner].transpose(0, 1).masked_fill(is_first, 0)
    ahead = states[sequences.from_end, 1, :, sequences.owner].transpose(0, 1)
    arriving = torch.bmm(before, moves).masked_fill(is_first, 1)
    totals = (arriving * ahead).sum(2, keepdim=True).clamp(min=1e-30)
    return Expectation(
        ((arriving * odds.transpose(0, 1)).sum(2, keepdim=True).log() + peaks).sum((1, 2)),
        arriving * ahead / totals,
        moves * torch.bmm((before * weights / totals).transpose(1, 2), ahead),
    )
