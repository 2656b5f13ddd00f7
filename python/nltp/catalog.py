"""Where the core's files are: a model, by its name, and libtorch."""

import functools
import importlib.util
import os
import sys
from pathlib import Path

from . import _native
from .extras import require_extra

StrPath = str | os.PathLike[str]
ADAPTER_FILE = "adapter.safetensors"
# With LTP's own names, each of which stands for the nearest model here.
_NAMES = {"fast": "fast"} | dict.fromkeys(["small", "tiny", "legacy"], "small")
_NAMES |= dict.fromkeys(["base", "base1", "base2"], "base")


def installed_torch() -> Path | None:
    """The libtorch that an `import torch` would open: a process cannot hold two."""
    spec = importlib.util.find_spec("torch")
    return Path(spec.origin).parent if spec and spec.origin else None


def locate(model: StrPath, cache_dir: StrPath | None = None, offline: bool = False) -> Path:
    """A name, which only a `str` can be, or a folder. `base` is built if this is its first use."""
    name = None
    if isinstance(model, str):
        name = _NAMES.get(model.partition("@")[0].lower().removeprefix("ltp/").removeprefix("builtin:"))
        if name:
            _native.check_model_name(model)
    if name and name != "base":
        return Path(f"builtin:{name}")
    if name != "base":
        return _own_folder(Path(model).expanduser().absolute())
    cache = cache_dir or _native.cache_folder()
    if cache is None:
        raise FileNotFoundError("there is no home folder to build `base` in: set NLTP_CACHE to a folder")
    folder = Path(cache).expanduser().absolute() / _base_folder_name()
    if not folder.is_dir():
        build_base(folder, offline)
    return folder


def _own_folder(folder: Path) -> Path:
    """Programs written for LTP often name a downloaded copy of its model."""
    if (folder / "config.json").is_file() and not (folder / "manifest.json").exists():
        raise FileNotFoundError(
            f"no nltp model at {folder}: it has a config.json, as LTP's models do, and nltp cannot open those. "
            'Use "small", which is inside the package, or "base"'
        )
    return folder


def model_digest(model: str) -> str:
    import hashlib

    manifest, network = _native.model_files(locate(model))
    return hashlib.sha256(manifest.encode() + network).hexdigest()


@functools.cache
def _base_folder_name() -> str:
    """Named for all that a build depends on: under another torch, a few weights round the other way."""
    import hashlib

    training, torch = Path(__file__).with_name("train"), installed_torch()
    sources = [training / "storage.py", training / "pretrained.py", *sorted(training.glob("network/*.py"))]
    digest = hashlib.sha256(_native.base_adapter())
    for file in [*sources, *([torch / "version.py"] if torch else [])]:
        if file.is_file():
            digest.update(file.read_bytes())
    return f"base-{_native.VERSION}-{digest.hexdigest()[:12]}"


def build_base(folder: Path, offline: bool = False) -> None:
    """In a process of its own, so that this one never holds torch, transformers or the float weights."""
    import subprocess

    require_extra("train", "Building `base` for its first use")
    environment = {**os.environ, "HF_HUB_OFFLINE": "1"} if offline else None
    command = [sys.executable, "-P", "-m", "nltp.train.build_base", os.fspath(folder)]
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise OSError(done.stdout.strip() or f"building `base` stopped with status {done.returncode}: try again")
