"""TorchScript, which torch 2.16 keeps only under private names. No other module uses those."""

import io
import warnings
from typing import Any

import torch
from torch import nn
from torch.jit import _script, _serialization


def scripted(network: nn.Module) -> bytes:
    with warnings.catch_warnings(action="ignore"):  # that it is deprecated
        saved: bytes = _script.script(network).save_to_buffer()
    return saved


def loaded(script: bytes, device: torch.device) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return _serialization.load(io.BytesIO(script), device)  # type: ignore[no-untyped-call]
