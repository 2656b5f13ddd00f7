"""The small encoder. It knows neighbours and distances from the start, and so needs little training."""

import torch
from torch import Tensor, nn

from ..._native import SHAPES
from ..recipe import LocalShape
from .blocks import Blocks
from .layers import Dense, DistanceBias, FeedForward, SelfAttention, Table
from .operations import Groups, add_neighbours, neighbours, normalize


class LocalLayer(nn.Module):
    """Pre-norm attention with a distance bias, beside a depthwise convolution of width 3, then a feed-forward."""

    def __init__(self, shape: LocalShape, longest: int) -> None:
        super().__init__()
        distance = DistanceBias(shape.attention_heads, longest)
        with torch.no_grad():  # the heads start with reaches from short to unlimited
            bands = torch.arange(len(distance.weight)) - len(distance.weight) // 2
            distance.weight.sub_(torch.outer(bands.abs(), torch.linspace(0.8, 0, shape.attention_heads)))
        self.attention = SelfAttention(shape.width, shape.attention_width, shape.attention_heads, distance)
        self.from_previous = nn.Parameter(torch.randn(shape.width) * 0.2)
        self.from_next = nn.Parameter(torch.randn(shape.width) * 0.2)
        self.feed_forward = FeedForward(shape.width, shape.feed_forward_width, "relu")

    def forward(self, x: Tensor, previous: Tensor, following: Tensor, groups: Groups, mask: Tensor | None) -> Tensor:
        normal = normalize(x)
        x = self.attention.forward(normal, x, groups, mask)
        x = add_neighbours(x, normal, previous, following, self.from_previous, self.from_next)
        return self.feed_forward.forward(normalize(x), x)


class LocalEncoder(nn.Module):
    def __init__(self, shape: LocalShape, vocabulary_size: int, longest: int) -> None:
        super().__init__()
        self.tokens = Table(vocabulary_size, shape.width, spread=0.5)
        self.shapes = Table(SHAPES, shape.width, spread=0.1)
        self.pairs = Table(shape.pair_buckets, shape.pair_width, spread=0.0, sparse=True)
        self.from_pairs = Dense(2 * shape.pair_width, shape.width)
        self.layers = nn.ModuleList(LocalLayer(shape, longest) for _ in range(shape.layers))
        self.pair_buckets = shape.pair_buckets
        self.width = shape.width

    def forward(self, tokens: Tensor, shapes: Tensor, groups: Groups, blocks: Blocks | None = None) -> Tensor:
        """[rows] twice -> [rows, width]"""
        previous, following = neighbours(shapes)
        spread = tokens * 2654435761
        left, right = spread.index_select(0, previous) + tokens, spread + tokens.index_select(0, following)
        pairs = self.pairs.forward(torch.stack([left, right], 1).flatten() % self.pair_buckets)
        if self.training:  # unseen text has unseen pairs
            pairs = pairs * (torch.rand(pairs.size(0), 1, device=pairs.device) > 0.2)
        x = self.from_pairs.forward(
            pairs.view(tokens.size(0), -1), self.tokens.forward(tokens, self.shapes.forward(shapes))
        )
        mask = None if blocks is None else blocks.mask
        for layer in self.layers:
            x = layer(x, previous, following, groups, mask)
        return normalize(x)
