"""Building blocks, on sentences that are packed end to end as rows."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .operations import Groups, attend_within, plus


def activate(x: Tensor, activation: str) -> Tensor:
    if activation == "relu":
        return torch.relu_(x)
    return functional.gelu(x) if activation == "gelu" else x


class Dense(nn.Module):
    """A linear layer and its activation: the unit that export turns into int8."""

    input_summary: Tensor

    def __init__(self, inputs: int, outputs: int, activation: str = "none", gain: float = 1.0, taps: int = 1) -> None:
        super().__init__()
        self.taps = taps  # in a convolution, the inputs are this many rows side by side
        self.weight = nn.Parameter(torch.randn(outputs, inputs) * gain * inputs**-0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))
        self.register_buffer("input_summary", torch.zeros(3, inputs))  # each input's least, greatest and mean value
        self.activation = activation
        self.bfloat16_products = False
        self.feeds_dense = False  # then its output may stay in 16 bits
        self.dropout = 0.0

    def product(self, x: Tensor) -> Tensor:
        return functional.linear(x, self.weight.to(x.dtype), self.bias.to(x.dtype))

    def forward(self, x: Tensor, residual: Tensor | None = None) -> Tensor:
        y = activate(self.product(x.to(torch.bfloat16) if self.bfloat16_products else x), self.activation)
        y = functional.dropout(y, self.dropout, self.training)
        return y if self.feeds_dense else plus(y, residual).float()


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.cpu._is_avx512_bf16_supported()


class FeedForward(nn.Module):
    def __init__(self, width: int, inner_width: int, activation: str) -> None:
        super().__init__()
        self.up = Dense(width, inner_width, activation)
        self.up.feeds_dense = True
        self.down = Dense(inner_width, width, gain=0.3)

    def forward(self, x: Tensor, residual: Tensor | None = None) -> Tensor:
        return self.down.forward(self.up.forward(x), residual)


class Table(nn.Module):
    """An embedding table."""

    def __init__(self, size: int, width: int, spread: float, sparse: bool = False) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(size, width) * spread)
        self.sparse = sparse

    def forward(self, ids: Tensor, residual: Tensor | None = None) -> Tensor:
        return plus(functional.embedding(ids, self.weight, sparse=self.sparse), residual)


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

    def square(self, length: int) -> Tensor:
        bands = self.band_of_offset.narrow(0, self.longest - length + 1, 2 * length - 1)
        return self.weight.index_select(0, bands).t().contiguous().unfold(1, length, 1).flip(1)

    @torch.jit.export
    def prepare(self, precision: str) -> None:
        if self.weight.size(1) <= 16:  # wider ones are read by band
            self.matrix = self.square(self.longest)

    def forward(self, length: int) -> Tensor:
        """[channels, length, length], where [:, i, j] is for the offset j - i."""
        if self.matrix.numel() == 0:
            return self.square(length)
        return self.matrix.as_strided([self.matrix.size(0), length, length], self.matrix.stride())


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

    def forward(self, x: Tensor, residual: Tensor, groups: Groups, mask: Tensor | None) -> Tensor:
        projected = self.project.forward(x)
        queries, keys, values = (projected if x.is_cuda else projected.float()).chunk(3, 1)
        bias: Tensor | None = None
        if self.distance is not None:
            bias = self.distance.forward(max([group[1] for group in groups]))
        mixed = attend_within(queries, keys, values, groups, self.heads, bias, None, None, mask)
        return self.combine.forward(mixed, residual)
