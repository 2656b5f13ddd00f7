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
