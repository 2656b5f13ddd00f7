"""The optional dependencies, and how to get them."""

import importlib.util
import shlex
import sys

_MODULES = {
    "ray": ("ray", "pyarrow"),
    "serve": ("fastapi", "uvicorn"),
    "train": ("torch", "filelock", "numpy", "opencc", "pydantic", "safetensors", "tqdm", "transformers"),
}
_FIRST_PYTHON_WITHOUT_RAY = (3, 15)  # as the extra's marker in pyproject.toml says


def require_extra(extra: str, purpose: str) -> None:
    """The error names this Python, since a bare `pip` may belong to another environment."""
    missing = [module for module in _MODULES[extra] if importlib.util.find_spec(module) is None]
    if "ray" in missing and sys.version_info >= _FIRST_PYTHON_WITHOUT_RAY:
        raise ModuleNotFoundError(
            f"{purpose} needs Ray, which has no build for Python {sys.version_info[0]}.{sys.version_info[1]}: "
            "install nltp with its `ray` extra under Python 3.14",
            name="ray",
        )
    if missing:
        raise ModuleNotFoundError(
            f"{purpose} needs nltp's `{extra}` extra, as {missing[0]} is missing: "
            f"in nltp's source folder, run `{shlex.quote(sys.executable)} -m pip install '.[{extra}]'`",
            name=missing[0],
        )
