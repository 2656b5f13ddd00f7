"""Writes a model as the folder that the core runs, and reads such a folder back for further training."""

import copy
import io
import zipfile
from pathlib import Path

import safetensors.torch
import torch
from safetensors import safe_open
from torch import Tensor

from .. import _native
from ..catalog import ADAPTER_FILE, locate
from ..files import replacing_folder
from . import torchscript
from .models import Model, assemble, load_leading
from .network import Blueprint
from .network.int8 import dequantized, quantize
from .network.layers import Dense
from .network.lora import merge_adapters


def export(model: Model, folder: Path, int8: bool = True) -> None:
    """Writes a calibrated model. `folder` appears whole or not at all, in place of any that is there."""
    network = copy.deepcopy(model.network).cpu().eval()
    with torch.no_grad():
        merge_adapters(network)
    network.float().requires_grad_(False).pack_blocks(False)
    for layer in network.modules():
        if isinstance(layer, Dense):
            layer.bfloat16_products = False
    if int8:
        quantize(network)
    saved = torchscript.scripted(network)
    with replacing_folder(folder) as draft:
        for name, content in _native.seal(model.blueprint.model_dump_json(), _without_sources(saved)):
            (draft / name).write_bytes(content)
        if model.adapts_checkpoint:
            state = {
                name: tensor.cpu().half()
                for name, tensor in model.trained_state().items()
                if tensor.is_floating_point()
            }
            adapter = safetensors.torch.save(state, {"blueprint": model.blueprint.model_dump_json()})
            (draft / ADAPTER_FILE).write_bytes(adapter)


def _without_sources(script: bytes) -> bytes:
    """A script's debugging records hold the source files' paths on this machine."""
    stripped = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(script)) as source, zipfile.ZipFile(stripped, "w") as target:
        for name in source.namelist():
            if not name.endswith(".debug_pkl"):
                target.writestr(zipfile.ZipInfo(name), source.read(name))
    return stripped.getvalue()


def read_blueprint(model: str) -> Blueprint:
    return Blueprint.model_validate_json(_native.model_files(locate(model))[0])


def read_weights(model: str) -> dict[str, Tensor]:
    """An exported model's weights as floats, through the core's reader."""
    return dequantized(
        {
            name: torch.frombuffer(content, dtype=getattr(torch, element)).view(shape)
            for name, element, shape, content in _native.tensors(locate(model))
        }
    )


def read_adapter(file: Path, blueprint: Blueprint | None = None) -> Model:
    """The pretrained encoder with an adapter file's weights. `blueprint` may have more heads and labels."""
    with safe_open(file, "pt") as opened:
        model = assemble(blueprint or Blueprint.model_validate_json(opened.metadata()["blueprint"]))
    load_leading(model.network, safetensors.torch.load_file(file))
    return model


def restore(model: str, blueprint: Blueprint) -> Model:
    """An exported model with float weights again. `blueprint` may have more heads and labels than its own."""
    if (adapter := locate(model) / ADAPTER_FILE).is_file():
        return read_adapter(adapter, blueprint)
    return assemble(blueprint, read_weights(model))
