"""Int8 twins of the layers that hold nearly all weights and time. The same script also runs them as floats."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .kernels import int8_product, look_up, pack_codes, plus
from .layers import Dense, FeedForward, Table, activate

_HEADROOM = 1.15  # over the range seen in calibration
_SMOOTHING = 0.7


def _rounded_rows(weight: Tensor) -> tuple[Tensor, Tensor]:
    scale = weight.abs().amax(1).clamp(min=1e-12) / 127
    return (weight / scale[:, None]).round().to(torch.int8), scale


def products_saturate() -> bool:
    """Without VNNI, a CPU adds pairs of products in 16 bits, which overflows unless weights have 7 bits."""
    packed, none = pack_codes(torch.full([16, 64], 127, dtype=torch.int8)), torch.zeros(0)
    codes = torch.full([16, 64], 255, dtype=torch.uint8)
    y = int8_product(codes, none, packed, torch.ones(16), torch.zeros(16), "none", none, None)
    return float(y.min()) < 64 * 127 * 255


def _coding(step: Tensor, offset: Tensor) -> Tensor:
    return torch.stack([step.reciprocal(), offset + 0.5])  # the cast to bytes rounds down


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
    output_step: Tensor
    output_offset: Tensor
    input_summary: Tensor

    def __init__(self, dense: Dense) -> None:
        super().__init__()
        least, greatest, mean = dense.input_summary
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
        self.register_buffer("output_step", torch.zeros(0))  # the next layer's steps, if this one emits its bytes
        self.register_buffer("output_offset", torch.zeros(0))
        self.register_buffer("input_summary", dense.input_summary.clone())
        self.activation = dense.activation
        self.feeds_dense = dense.feeds_dense
        # Set by `prepare`: packed weights cannot be saved.
        self.is_int8 = False
        self.weight, self.coding, self.output_coding = torch.zeros(0), torch.zeros(0), torch.zeros(0)

    @torch.jit.export
    def float_weight(self) -> Tensor:
        return self.codes.float() * self.scale[:, None] / self.step

    @torch.jit.export
    def prepare(self, precision: str) -> None:
        """`precision` is int8, int7, float or half."""
        self.is_int8 = precision in ("int8", "int7")
        if self.is_int8:
            if precision == "int7":
                self.codes = (self.codes.float() * (64 / 127)).round().to(torch.int8)
                self.scale = self.scale * (127 / 64)
            self.weight = pack_codes(self.codes)
            self.bias = self.bias - self.scale * torch.mv(self.codes.float(), self.offset)
            self.coding = _coding(self.step, self.offset)
            self.output_coding = _coding(self.output_step, self.output_offset)
        else:
            self.weight = self.float_weight().to(torch.float16 if precision == "half" else torch.float32)
            self.bias = self.bias.to(self.weight.dtype)
        self.codes = torch.zeros(0)

    def forward(self, x: Tensor, residual: Tensor | None = None) -> Tensor:
        if self.is_int8:
            return int8_product(
                x, self.coding, self.weight, self.scale, self.bias, self.activation, self.output_coding, residual
            )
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

    @torch.jit.export
    def float_weight(self) -> Tensor:
        return self.codes.float() * self.scale.float()

    def forward(self, ids: Tensor, residual: Tensor | None = None) -> Tensor:
        return look_up(self.codes, self.scale, ids, residual)


def quantize(network: nn.Module) -> None:
    """Replaces the calibrated layers in place."""
    for name, layer in list(network.named_modules()):
        if isinstance(layer, Dense):
            network.set_submodule(name, Int8Dense(layer))
        elif isinstance(layer, Table):
            network.set_submodule(name, Int8Table(layer))
    for layer in network.modules():
        if isinstance(layer, FeedForward):
            layer.up.output_step, layer.up.output_offset = layer.down.step, layer.down.offset
