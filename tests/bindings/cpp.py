"""`nltp.hpp`, and so the C library, through `tests/cpp/module.cpp`."""

import importlib
import sys

from .. import builds
from . import TASKS, Refusal

ENCODING = "utf-8"
_KINDS = ["Ok", "InvalidInput", "NotFound", "Io", "InvalidModel", "Runtime", "Interrupted"]

sys.path.append(str(builds.cmake() / "tests" / "cpp"))
_module = importlib.import_module("nltp_cpp")


def _call(function, *arguments):
    try:
        return function(*arguments)
    except RuntimeError as error:
        raise Refusal(_KINDS[error.args[0]], error.args[1]) from None


def _flags(tasks):
    return None if tasks is None else [1 << TASKS.index(task) for task in tasks]


def sentences(text, max_length, hard_wrapped):
    return _module.sentences(text, max_length or 0, hard_wrapped)


class Model:
    def __init__(self, model, scheme, device, threads):
        self._ltp = _call(_module.Ltp, model, scheme, device, threads or 0, str(builds.TORCH))

    def describe(self):
        *facts, flags = self._ltp.describe()
        return [*facts, [TASKS[flag.bit_length() - 1] for flag in flags]]

    def analyze_batch(self, texts, tasks, split):
        return _call(self._ltp.analyze_batch, texts, _flags(tasks), split)

    def analyze_words(self, sentences, tasks):
        return _call(self._ltp.analyze_words, sentences, _flags(tasks))

    def stages(self, batch, finisher):
        return _call(self._ltp.stages, batch, finisher._ltp)

    def add_words(self, words, pos, entity, effect):
        _call(self._ltp.add_words, words, pos, entity, ["prefer", "force", "split", "forbid"].index(effect))

    def __getattr__(self, name):
        return lambda *arguments: _call(getattr(self._ltp, name), *arguments)
