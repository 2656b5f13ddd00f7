"""Int8 twins of the layers that hold nearly all weights and time. The same script also runs them as floats."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .layers import Dense, FeedForward, Table, activate

_HEADROOM = 1.15  # over the range seen in calibration
_SMOOTHING = 0.7


def _rounded_rows(weight: Tensor) -> tuple[Tensor, Tensor]:
    scale = weight.abs().amax(1).clamp(min=1e-12) / 127
    return (weight / scale[:, None]).round().to(torch.int8), scale


def _onednn_product(
    codes: Tensor, packed: Tensor, scale: Tensor, zeros: Tensor, bias: Tensor, activation: str, emits_codes: bool
) -> Tensor:
    output_type: torch.dtype | None = None if emits_codes else torch.float32
    y: Tensor = torch.ops.onednn.qlinear_pointwise(
        codes, 1.0, 0, packed, scale, zeros, bias, 1.0, 0, output_type, activation, [], "none"
    )
    return y


def products_saturate() -> bool:
    """Without VNNI, oneDNN adds pairs of products in 16 bits, which overflows unless weights have 7 bits."""
    packed = torch.ops.onednn.qlinear_prepack(torch.full([16, 64], 127, dtype=torch.int8), None)
    codes, zeros = torch.full([16, 64], 255, dtype=torch.uint8), torch.zeros(16, dtype=torch.long)
    y = _onednn_product(codes, packed, torch.ones(16), zeros, torch.zeros(16), "none", False)
    return float(y.min()) < 64 * 127 * 255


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
        self.register_buffer("input_summary", dense.input_summary.clone())
        self.activation = dense.activation
        self.feeds_dense = dense.feeds_dense
        # Set by `prepare`: oneDNN's packed weights cannot be saved.
        self.is_int8 = False
        self.weight, self.zeros = torch.zeros(0), torch.zeros(0)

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
            self.weight = torch.ops.onednn.qlinear_prepack(self.codes, None)
            self.zeros = torch.zeros(self.scale.size(0), dtype=torch.long)
            self.bias = self.bias - self.scale * torch.mv(self.codes.float(), self.offset)
            if self.output_step.numel() > 0:
                self.scale, self.bias = self.scale / self.output_step, self.bias / self.output_step
            self.step, self.offset = self.step.reciprocal(), self.offset + 0.5  # the cast to bytes rounds down
        else:
            self.weight = self.float_weight().to(torch.float16 if precision == "half" else torch.float32)
            self.bias = self.bias.to(self.weight.dtype)
        self.codes = torch.zeros(0)

    def forward(self, x: Tensor) -> Tensor:
        if not self.is_int8:
            y = activate(functional.linear(x.to(self.weight.dtype), self.weight, self.bias), self.activation)
            return y if self.feeds_dense else y.float()
        if x.dtype != torch.uint8:  # two casts are vectorised, where the direct one is not
            x = torch.addcmul(self.offset, x, self.step).clamp_(0.0, 255.0).to(torch.int16).to(torch.uint8)
        emits_codes = self.output_step.numel() > 0
        return _onednn_product(x, self.weight, self.scale, self.zeros, self.bias, self.activation, emits_codes)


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

    def forward(self, ids: Tensor) -> Tensor:
        return self.codes.index_select(0, ids).float().mul_(self.scale.index_select(0, ids).float())


def quantize(network: nn.Module) -> None:
    """Replaces the calibrated layers in place."""
    for name, layer in list(network.named_modules()):
        if isinstance(layer, Dense):
            network.set_submodule(name, Int8Dense(layer))
        elif isinstance(layer, Table):
            network.set_submodule(name, Int8Table(layer))
    for layer in network.modules():
        if isinstance(layer, FeedForward) and layer.up.activation == "relu":
            layer.up.output_step = layer.down.step  # a ReLU commutes with scaling, so its product can emit bytes
