"""Measures the range of every linear layer's inputs, from which export fixes its int8 steps."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor

from .batches import Batch
from .losses import score
from .network import Network
from .network.layers import Dense
from .recipe import task_of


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


@torch.no_grad()
def calibrate(network: Network, batches: Iterable[Batch], skipping_encoder: bool = False) -> None:
    """Widens the ranges to cover `batches`. Those from earlier data stay, for the tasks that these do not have."""
    layers = [layer for layer in (network.heads if skipping_encoder else network).modules() if isinstance(layer, Dense)]
    for layer in layers:
        vars(layer)["product"] = _watching(layer)
    was_training = network.training
    network.eval()
    try:
        for batch in batches:
            used = sum(len(example.tokens) for example in batch.examples)  # filler rows would widen the ranges
            hidden = network(batch.tokens[:used], batch.shapes[:used], batch.groups)
            for head in {head for example in batch.examples for head in example.targets}:
                questions = batch.questions(head, [example for example in batch.examples if head in example.targets])
                score(task_of(head), network.heads[head], hidden, questions)
    finally:
        network.train(was_training)
        for layer in layers:
            del vars(layer)["product"]
