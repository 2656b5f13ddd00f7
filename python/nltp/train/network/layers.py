"""Building blocks. Sentences are packed end to end as rows, without padding, so tensors are [rows, width].

`groups` says how: runs of `count` sentences of `length` rows each. Rows left over are filler that rounds the row
count up to a size for which a kernel is already compiled. No sentence's result depends on its neighbours.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

Groups = list[list[int]]  # [count, length] pairs


def split_groups(rows: Tensor, groups: Groups) -> list[Tensor]:
    """A tensor per group, and the filler last."""
    sizes = [group[0] * group[1] for group in groups]
    if sizes[0] == rows.size(0):  # splitting would cost a copy of the gradient
        return [rows, rows.detach()[:0]]
    sizes.append(rows.size(0) - sum(sizes))
    return list(rows.split_with_sizes(sizes))


def activate(x: Tensor, activation: str) -> Tensor:
    if activation == "relu":
        return torch.relu_(x)
    return functional.gelu(x) if activation == "gelu" else x


def normalize(x: Tensor) -> Tensor:
    """RMS normalisation without weights, which the next layer can absorb. Several times faster than LayerNorm."""
    length: Tensor = torch.linalg.vector_norm(x, 2, [-1], True)
    return x * torch.full_like(length, x.size(-1) ** 0.5).div_(length.clamp(min=1e-3))


class Dense(nn.Module):
    """A linear layer and its activation: the unit that export turns into int8."""

    input_summary: Tensor

    def __init__(self, inputs: int, outputs: int, activation: str = "none", gain: float = 1.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(outputs, inputs) * gain * inputs**-0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))
        self.register_buffer("input_summary", torch.zeros(3, inputs))  # each input's least, greatest and mean value
        self.activation = activation
        self.bfloat16_products = False
        self.feeds_dense = False  # then its output may stay in 16 bits
        self.dropout = 0.0

    def product(self, x: Tensor) -> Tensor:
        return functional.linear(x, self.weight.to(x.dtype), self.bias.to(x.dtype))

    def forward(self, x: Tensor) -> Tensor:
        y = activate(self.product(x.to(torch.bfloat16) if self.bfloat16_products else x), self.activation)
        y = functional.dropout(y, self.dropout, self.training)
        return y if self.feeds_dense else y.float()


class FeedForward(nn.Module):
    def __init__(self, width: int, inner_width: int, activation: str) -> None:
        super().__init__()
        self.up = Dense(width, inner_width, activation)
        self.up.feeds_dense = True
        self.down = Dense(inner_width, width, gain=0.3)

    def forward(self, x: Tensor) -> Tensor:
        return self.down.forward(self.up.forward(x))


class Table(nn.Module):
    """An embedding table."""

    def __init__(self, size: int, width: int, spread: float, sparse: bool = False) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(size, width) * spread)
        self.sparse = sparse

    def forward(self, ids: Tensor) -> Tensor:
        return functional.embedding(ids, self.weight, sparse=self.sparse)


class DistanceBias(nn.Module):
    """A learned score per signed distance: exact when near, in widening bands when far."""

    band_of_offset: Tensor

    def __init__(self, channels: int, longest: int) -> None:
        super().__init__()
        offsets = torch.arange(-longest, longest + 1)
        edges = torch.tensor([0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 28, 40, 60])
        self.register_buffer("band_of_offset", torch.bucketize(offsets.abs(), edges) * offsets.sign() + len(edges))
        self.weight = nn.Parameter(torch.zeros(2 * len(edges) + 1, channels))
        self.longest = longest
        self.matrix = torch.zeros(0)

    def at(self, offsets: Tensor) -> Tensor:
        """[pairs] -> [pairs, channels]"""
        return functional.embedding(self.band_of_offset.index_select(0, offsets + self.longest), self.weight)

    def square(self, length: int) -> Tensor:
        bands = self.band_of_offset.narrow(0, self.longest - length + 1, 2 * length - 1)
        return self.weight.index_select(0, bands).t().contiguous().unfold(1, length, 1).flip(1)

    @torch.jit.export
    def prepare(self, precision: str) -> None:
        if self.weight.size(1) <= 16:  # wider ones are only read through `at`
            self.matrix = self.square(self.longest)

    def forward(self, length: int) -> Tensor:
        """[channels, length, length], where [:, i, j] is for the offset j - i."""
        if self.matrix.numel() == 0:
            return self.square(length)
        return self.matrix.as_strided([self.matrix.size(0), length, length], self.matrix.stride())


def split_heads(rows: Tensor, group: list[int], parts: int, heads: int) -> list[Tensor]:
    """[count * length, parts * width] -> `parts` tensors of [count * heads, length, width / heads]"""
    by_head = rows.view(group[0], group[1], parts, heads, -1).permute(2, 0, 3, 1, 4).contiguous()
    return list(by_head.view(parts, group[0] * heads, group[1], -1).unbind(0))


def attend(queries: Tensor, keys: Tensor, values: Tensor, biases: list[Tensor], heads: int) -> Tensor:
    """Unscaled attention within each sentence: [count * heads, length, head width] -> [count * length, width]"""
    length, head_width = values.size(1), values.size(2)
    scores = torch.bmm(queries, keys.transpose(1, 2))
    scores = scores.view(-1, heads, length, length)
    for bias in biases:
        scores = scores + bias.to(scores.dtype)
    mixed = torch.bmm(scores.softmax(-1).view(-1, length, length), values)
    return mixed.view(-1, heads, length, head_width).transpose(1, 2).reshape(-1, heads * head_width)


def join_groups(parts: list[Tensor], filler: Tensor) -> Tensor:
    if len(parts) == 1 and filler.size(0) == 0:
        return parts[0]
    return torch.cat(parts + [filler.narrow(1, 0, parts[0].size(1))])


class SelfAttention(nn.Module):
    """The usual 1/sqrt(head width) is part of the query's weights."""

    def __init__(self, width: int, inner_width: int, heads: int, distance: DistanceBias | None) -> None:
        super().__init__()
        self.project = Dense(width, 3 * inner_width)
        self.project.feeds_dense = True
        self.combine = Dense(inner_width, width, gain=0.3)
        self.distance = distance
        self.heads = heads
        with torch.no_grad():
            self.project.weight[: 2 * inner_width] *= 0.3

    def forward(self, x: Tensor, groups: Groups, masks: list[Tensor]) -> Tensor:
        projected = self.project.forward(x)
        parts = split_groups(projected if x.is_cuda else projected.float(), groups)
        mixed: list[Tensor] = []
        for index, group in enumerate(groups):
            queries, keys, values = split_heads(parts[index], group, 3, self.heads)
            biases = masks
            if self.distance is not None:
                biases = [self.distance.forward(group[1])] + masks
            mixed.append(attend(queries, keys, values, biases, self.heads))
        return self.combine.forward(join_groups(mixed, parts[-1]))
