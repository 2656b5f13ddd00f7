"""The fast encoder: characters and their hashed pairs and triples, then residual convolutions of width 3."""

import torch
from torch import Tensor, nn

from ..._native import SHAPES
from ..recipe import ConvolutionalShape
from .blocks import Blocks
from .layers import Dense, Table
from .operations import Groups, neighbours


class ConvolutionalEncoder(nn.Module):
    def __init__(self, shape: ConvolutionalShape, vocabulary_size: int) -> None:
        super().__init__()
        self.tokens = Table(vocabulary_size, shape.width, spread=0.5)
        self.shapes = Table(SHAPES, shape.width, spread=0.1)
        self.pairs = Table(2**shape.bucket_bits, shape.width // 4, spread=0.0, sparse=True)  # and triples
        self.layers = nn.ModuleList(Dense(3 * shape.width, shape.width, "relu", taps=3) for _ in range(shape.layers))
        self.bucket_bits = shape.bucket_bits
        self.width = shape.width

    def buckets(self, keys: Tensor) -> Tensor:
        """The top bits of a product that wraps around (Fibonacci hashing)."""
        return (keys * -7046029254386353131 >> (64 - self.bucket_bits)) & ((1 << self.bucket_bits) - 1)

    def forward(self, tokens: Tensor, shapes: Tensor, groups: Groups, blocks: Blocks | None = None) -> Tensor:
        """[rows] twice -> [rows, width]. Boundary rows stay zero, which keeps sentences apart."""
        previous, following = neighbours(shapes)
        before, after = tokens.index_select(0, previous) + 1, tokens.index_select(0, following) + 1
        left, right = (before << 20) + tokens + 1, (tokens + 1 << 20) + after
        keys = torch.stack([left, right, (left << 20) + after, (right << 20) + after.index_select(0, following)], 1)
        grams = self.pairs.forward(self.buckets(keys).flatten())
        if self.training:  # unseen text has unseen pairs
            grams = grams * (torch.rand(grams.size(0), 1, device=grams.device) > 0.15)
        inside = (shapes > 0)[:, None]
        x = (self.tokens.forward(tokens, self.shapes.forward(shapes)) + grams.view(-1, self.width)) * inside
        for layer in self.layers:
            x = layer.forward(torch.cat([x.roll(1, 0), x, x.roll(-1, 0)], 1), x) * inside
        return x
