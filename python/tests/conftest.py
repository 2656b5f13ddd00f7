import json
import signal

import pytest
from hypothesis import settings
from nltp import LTP, _native

# A shell starts background jobs with Ctrl-C ignored, which the tests' child processes would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def ltp():
    """Shared, so tests must leave its dictionary empty."""
    return LTP()


@pytest.fixture
def own_ltp():
    return LTP()


@pytest.fixture
def model_folder(tmp_path):
    """The default model as a folder."""
    folder = tmp_path / "model"
    folder.mkdir()
    for name, content in _native.seal(*_native.model_files("small")):
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture(scope="session")
def detailed_model(tmp_path_factory):
    """The default model with a scheme `detailed`, which has ltp's heads unless the model has its own."""
    manifest, network = _native.model_files("small")
    content = json.loads(manifest)
    content["schemes"].setdefault("detailed", content["schemes"]["ltp"])
    folder = tmp_path_factory.mktemp("detailed")
    for name, data in _native.seal(json.dumps(content), network):
        (folder / name).write_bytes(data)
    return folder
