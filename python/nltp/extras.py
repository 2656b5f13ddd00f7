"""The optional dependencies, and how to get them."""

import importlib.util
import shlex
import sys

_MODULES = {
    "ray": ("ray", "pyarrow"),
    "serve": ("fastapi", "uvicorn"),
    "train": ("numpy", "opencc", "pydantic", "safetensors", "tqdm", "transformers"),
}


def require_extra(extra: str, purpose: str) -> None:
    """The error names this Python, since a bare `pip` may belong to another environment."""
    if missing := [module for module in _MODULES[extra] if importlib.util.find_spec(module) is None]:
        raise ImportError(
            f"{purpose} needs nltp's `{extra}` extra, as {missing[0]} is missing: "
            f"in nltp's source folder, run `{shlex.quote(sys.executable)} -m pip install '.[{extra}]'`"
        )
