"""One scriptable encoder for BERT, RoBERTa and ELECTRA weights: Transformers' own models cannot be scripted."""

import torch
from pydantic import BaseModel
from torch import Tensor, nn
from torch.nn import functional

from .blocks import Blocks
from .layers import Dense, FeedForward, SelfAttention, Table
from .operations import Groups, split_groups


class BertShape(BaseModel, frozen=True):
    """A checkpoint's sizes, under Transformers' names."""

    vocab_size: int
    embedding_size: int
    hidden_size: int
    intermediate_size: int
    num_attention_heads: int
    num_hidden_layers: int
    layer_norm_eps: float
    hidden_act: str


class BertLayer(nn.Module):
    def __init__(self, shape: BertShape) -> None:
        super().__init__()
        width = shape.hidden_size
        self.attention = SelfAttention(width, width, shape.num_attention_heads, None)
        self.attention_norm = nn.LayerNorm(width, shape.layer_norm_eps)
        self.feed_forward = FeedForward(width, shape.intermediate_size, shape.hidden_act)
        self.output_norm = nn.LayerNorm(width, shape.layer_norm_eps)

    def forward(self, x: Tensor, groups: Groups, mask: Tensor | None) -> Tensor:
        x = self.attention_norm.forward(self.attention.forward(x, x, groups, mask))
        return self.output_norm.forward(self.feed_forward.forward(x, x))


class BertEncoder(nn.Module):
    def __init__(self, shape: BertShape, longest: int) -> None:
        super().__init__()
        self.tokens = Table(shape.vocab_size, shape.embedding_size, spread=0.0)
        self.positions = nn.Parameter(torch.zeros(longest, shape.embedding_size))
        self.input_norm = nn.LayerNorm(shape.embedding_size, shape.layer_norm_eps)
        is_narrow = shape.embedding_size != shape.hidden_size
        self.widen = Dense(shape.embedding_size, shape.hidden_size) if is_narrow else None
        self.layers = nn.ModuleList(BertLayer(shape) for _ in range(shape.num_hidden_layers))
        self.width = shape.hidden_size

    def forward(self, tokens: Tensor, shapes: Tensor, groups: Groups, blocks: Blocks | None = None) -> Tensor:
        """[rows] twice -> [rows, width]. The checkpoints know nothing of shapes."""
        if blocks is not None:
            positions = blocks.positions
        else:
            positions = torch.zeros_like(tokens)
            parts = split_groups(positions, groups)
            for index, group in enumerate(groups):
                parts[index].view(group).copy_(torch.arange(group[1]))
        x = self.input_norm.forward(self.tokens.forward(tokens, functional.embedding(positions, self.positions)))
        if self.widen is not None:
            x = self.widen.forward(x)
        mask = None if blocks is None else blocks.mask
        for layer in self.layers:
            x = layer(x, groups, mask)
        return x
