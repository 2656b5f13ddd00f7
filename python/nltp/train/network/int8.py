"""Int8 twins of the layers that hold nearly all weights and time. A script runs them as floats."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .layers import Dense, Table, activate
from .operations import plus

_HEADROOM = 1.15  # over the range seen in calibration
_SMOOTHING = 0.7


def _rounded_rows(weight: Tensor) -> tuple[Tensor, Tensor]:
    scale = weight.abs().amax(1).clamp(min=1e-12) / 127
    return (weight / scale[:, None]).round().to(torch.int8), scale


class Int8Dense(nn.Module):
    """Input i becomes the byte `x / step[i] + offset[i]`, with steps fixed by calibration and so the same in any batch.

    Wide inputs get larger steps, but less than in proportion, so that the weights, which absorb the steps, stay
    precise too (as in SmoothQuant, Xiao et al. 2023).
    """

    codes: Tensor
    scale: Tensor
    bias: Tensor
    step: Tensor
    offset: Tensor
    input_summary: Tensor

    def __init__(self, dense: Dense) -> None:
        super().__init__()
        least, greatest, mean = dense.input_summary
        # A row's bytes serve every tap of a convolution.
        least = least.view(dense.taps, -1).amin(0).repeat(dense.taps)
        greatest = greatest.view(dense.taps, -1).amax(0).repeat(dense.taps)
        low, high = least.clamp(max=0) * _HEADROOM, greatest.clamp(min=0) * _HEADROOM
        widest = (high - low).max().clamp(min=1e-6)
        step = ((high - low) / widest).clamp(min=0.01) ** _SMOOTHING * widest / 254
        is_signed = bool((low < 0).any())
        weight = dense.weight.detach().float()
        codes, scale = _rounded_rows(weight * step)
        drift = (weight - codes * scale[:, None] / step) @ mean  # what rounding the weights loses on average
        self.register_buffer("codes", codes)
        self.register_buffer("scale", scale)
        self.register_buffer("bias", dense.bias.detach().float() + drift)
        self.register_buffer("step", step)
        self.register_buffer("offset", (127.5 - (low + high) / 2 / step).round() * is_signed)
        self.register_buffer("input_summary", dense.input_summary.clone())
        self.activation = dense.activation
        self.feeds_dense = dense.feeds_dense
        self.weight = torch.zeros(0)

    @torch.jit.export
    def prepare(self, precision: str) -> None:
        weight = self.codes.float() * self.scale[:, None] / self.step
        self.weight = weight.to(torch.float16 if precision == "half" else torch.float32)
        self.bias, self.codes = self.bias.to(self.weight.dtype), torch.zeros(0)

    def forward(self, x: Tensor, residual: Tensor | None = None) -> Tensor:
        y = activate(functional.linear(x.to(self.weight.dtype), self.weight, self.bias), self.activation)
        return y if self.feeds_dense else plus(y, residual).float()


class Int8Table(nn.Module):
    codes: Tensor
    scale: Tensor

    def __init__(self, table: Table) -> None:
        super().__init__()
        codes, scale = _rounded_rows(table.weight.detach())
        self.register_buffer("codes", codes)
        self.register_buffer("scale", scale[:, None].half())

    def forward(self, ids: Tensor, residual: Tensor | None = None) -> Tensor:
        return plus(self.codes.index_select(0, ids).float().mul_(self.scale.index_select(0, ids).float()), residual)


def quantize(network: nn.Module) -> None:
    """Replaces the calibrated layers in place."""
    for name, layer in list(network.named_modules()):
        if isinstance(layer, Dense):
            network.set_submodule(name, Int8Dense(layer))
        elif isinstance(layer, Table):
            network.set_submodule(name, Int8Table(layer))


def dequantized(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """An exported network's tensors, as the state of the network that was quantised."""
    state = dict(tensors)
    for layer in [name.removesuffix("codes") for name in tensors if name.endswith(".codes")]:
        codes, scale, step = (state.pop(layer + part, None) for part in ("codes", "scale", "step"))
        assert codes is not None and scale is not None
        state[layer + "weight"] = codes.float() * scale.float().view(-1, 1) / (1 if step is None else step)
        for part in ("offset", "output_step", "output_offset"):
            state.pop(layer + part, None)
    return state
