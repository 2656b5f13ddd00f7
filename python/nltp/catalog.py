"""From a model's name to what the core opens."""

import importlib.util
import os
from pathlib import Path

ADAPTER_FILE = "adapter.safetensors"
_LTP_NAMES = {"tiny": "small", "small": "small", "legacy": "small", "base": "base", "base1": "base", "base2": "base"}


def locate(
    model: str | os.PathLike[str], cache_dir: str | os.PathLike[str] | None = None, offline: bool = False
) -> Path:
    name = _LTP_NAMES.get(model.partition("@")[0].lower().removeprefix("ltp/")) if isinstance(model, str) else None
    if name == "small":
        return Path("small")
    return Path(model).expanduser().absolute()


def require_train_extra(purpose: str) -> None:
    modules = ("numpy", "opencc", "pydantic", "safetensors", "tqdm", "transformers")
    if missing := [module for module in modules if importlib.util.find_spec(module) is None]:
        raise ImportError(
            f"{purpose} needs nltp's `train` extra, as {missing[0]} is missing: "
            "in nltp's source folder, run `pip install '.[train]'`"
        )
