"""jieba's interface on the `fast` model: `import nltp.jieba as jieba`."""

import logging

from . import analyse, posseg
from .tokenizer import Tokenizer, dt

__version__ = "0.42.1"  # the jieba whose interface this is
__all__ = [
    "Tokenizer",
    "add_word",
    "analyse",
    "cut",
    "cut_for_search",
    "default_logger",
    "del_word",
    "disable_parallel",
    "dt",
    "enable_paddle",
    "enable_parallel",
    "initialize",
    "lcut",
    "lcut_for_search",
    "load_userdict",
    "posseg",
    "setLogLevel",
    "set_dictionary",
    "suggest_freq",
    "tokenize",
]

add_word = dt.add_word
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
set_dictionary = dt.set_dictionary
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize

default_logger = logging.getLogger(__name__)


def setLogLevel(log_level: int | str) -> None:
    """Nothing is logged at any level."""
    default_logger.setLevel(log_level)


def enable_parallel(processnum: int | None = None) -> None:
    """Does nothing: a long text is always shared among the CPUs."""


def disable_parallel() -> None:
    """Does nothing."""


def enable_paddle() -> None:
    """Does nothing: there is one model."""
