"""Low-rank adapters: a frozen layer plus a small trained correction, merged into it at export."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .layers import Dense


class AdaptedDense(Dense):
    def __init__(self, frozen: Dense, rank: int) -> None:
        super().__init__(1, 1, frozen.activation)
        outputs, inputs = frozen.weight.shape
        self.weight, self.bias, self.input_summary = frozen.weight, frozen.bias, frozen.input_summary
        self.feeds_dense = frozen.feeds_dense
        self.shrink = nn.Parameter(torch.randn(rank, inputs) * (3 * inputs) ** -0.5)
        self.expand = nn.Parameter(torch.zeros(outputs, rank))

    def product(self, x: Tensor) -> Tensor:
        return super().product(x).addmm_(functional.linear(x, self.shrink.to(x.dtype)), self.expand.to(x.dtype).t())

    def merged(self) -> Dense:
        dense = Dense(1, 1, self.activation)
        dense.weight = nn.Parameter(self.weight.float() + self.expand @ self.shrink)
        dense.bias, dense.input_summary, dense.feeds_dense = self.bias, self.input_summary, self.feeds_dense
        return dense


def add_adapters(module: nn.Module, rank: int) -> None:
    for name, layer in list(module.named_modules()):
        if isinstance(layer, Dense):
            module.set_submodule(name, AdaptedDense(layer, rank))


def merge_adapters(module: nn.Module) -> None:
    for name, layer in list(module.named_modules()):
        if isinstance(layer, AdaptedDense):
            module.set_submodule(name, layer.merged())
