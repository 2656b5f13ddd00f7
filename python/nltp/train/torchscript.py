"""TorchScript, which torch 2.16 keeps only under private names. No other module uses those."""

import warnings

from torch import nn
from torch.jit import _script


def scripted(network: nn.Module) -> bytes:
    with warnings.catch_warnings(action="ignore"):  # that it is deprecated
        saved: bytes = _script.script(network).save_to_buffer()  # type: ignore[no-untyped-call]
    return saved
