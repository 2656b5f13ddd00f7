"""Words with jieba's tags."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from . import tokenizer as _tokenizer
from .tokenizer import Sentence, Tokenizer, decoded


@dataclass(order=True, unsafe_hash=True, slots=True)
class pair:
    """A word and its tag, which unpacks."""

    word: str
    flag: str

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __repr__(self) -> str:
        return f"pair({self.word!r}, {self.flag!r})"

    def __str__(self) -> str:
        return f"{self.word}/{self.flag}"

    def encode(self, arg: str) -> bytes:
        return str(self).encode(arg)


class POSTokenizer:
    """Tags with a `Tokenizer`'s dictionary, and has its other methods. `HMM` and `use_paddle` have no effect."""

    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or Tokenizer()

    def __repr__(self) -> str:
        return f"<POSTokenizer tokenizer={self.tokenizer!r}>"

    def __getattr__(self, name: str) -> Any:
        if name in ("tokenizer", "cut_for_search", "lcut_for_search", "tokenize"):
            raise AttributeError(f"a POSTokenizer has no {name}")
        return getattr(self.tokenizer, name)

    def lcut(self, sentence: Sentence, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
        return list(map(pair, *self.tokenizer._scheme("pku").shapes.tag(decoded(sentence))))

    def cut(self, sentence: Sentence, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
        yield from self.lcut(sentence)


dt = POSTokenizer(_tokenizer.dt)
cut = dt.cut
lcut = dt.lcut
initialize = _tokenizer.dt.initialize
