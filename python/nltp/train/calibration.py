"""Measures the range of every linear layer's inputs, from which export fixes its int8 steps."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from .batches import Batch, Questions, consecutive_parts
from .examples import Examples
from .losses import score
from .network import Network
from .network.layers import Dense
from .recipe import task_of

_SAMPLE_ROWS = 4000  # from each corpus


def _watching(layer: Dense) -> Callable[[Tensor], Tensor]:
    rows_seen = 0

    def product(x: Tensor) -> Tensor:
        nonlocal rows_seen
        rows_seen += len(x)
        low, high, mean = layer.input_summary
        mean = mean.lerp(x.float().mean(0), len(x) / rows_seen)
        layer.input_summary = torch.stack([torch.minimum(low, x.amin(0)), torch.maximum(high, x.amax(0)), mean])
        return type(layer).product(layer, x)

    return product


def _run(network: Network, examples: Examples, batch: Batch) -> None:
    hidden = network(batch.tokens[: batch.rows], batch.shapes[: batch.rows], batch.groups)  # without the filler
    for head, targets in examples.targets.items():
        if (members := targets.rows.lengths[batch.sentences] > 0).any():
            questions = Questions.of(task_of(head), targets.take(batch.sentences[members]), batch.first_rows[members])
            score(network.heads[head], hidden, questions.to(hidden.device))


@torch.no_grad()
def calibrate(network: Network, corpora: list[Examples], skipping_encoder: bool = False) -> None:
    """Widens the ranges to cover a sample of each corpus. Earlier ones stay, for the tasks that these do not have."""
    layers = [layer for layer in (network.heads if skipping_encoder else network).modules() if isinstance(layer, Dense)]
    for layer in layers:
        vars(layer)["product"] = _watching(layer)
    was_training, was_packing = network.training, network.packer.packs
    network.eval().pack_blocks(False)  # a block's spare places would widen the ranges
    try:
        for examples in corpora:
            sample = np.arange(0, len(examples), 1 + len(examples.tokens.values) // _SAMPLE_ROWS)
            for part in consecutive_parts(examples.tokens.lengths[sample], 1024):
                _run(network, examples, Batch(examples, sample[part]))
    finally:
        network.train(was_training).pack_blocks(was_packing)
        for layer in layers:
            del vars(layer)["product"]
