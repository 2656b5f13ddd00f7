"""jieba's `Tokenizer`."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from .._native import Engine, Jieba
from ..catalog import StrPath

Sentence = str | bytes


def decoded(sentence: Sentence) -> str:
    return sentence.decode() if isinstance(sentence, bytes) else sentence


class _Scheme(NamedTuple):
    engine: Engine
    shapes: Jieba


class Tokenizer:
    """The `fast` model with a dictionary of its own, opened on first use. `HMM` and `use_paddle` have no effect."""

    def __init__(self, dictionary: StrPath | None = None) -> None:
        self.dictionary = dictionary
        self.tmp_dir = self.cache_file = None  # programs set these, but nothing is cached
        self._schemes: dict[str, _Scheme] = {}
        self._lock = threading.RLock()

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"

    def _scheme(self, name: str) -> _Scheme:
        """`ltp` cuts, since it keeps a person's name whole, and `pku` tags."""
        if scheme := self._schemes.get(name):
            return scheme
        with self._lock:
            if name not in self._schemes:
                engine = Engine("builtin:fast", name, "cpu", None, None)
                if name != "ltp":
                    engine.add_entries(self._scheme("ltp").engine.entries())
                elif self.dictionary is not None:
                    engine.init_dict(self.dictionary)
                self._schemes[name] = _Scheme(engine, Jieba(engine))
            return self._schemes[name]

    def _change(self, change: Callable[[_Scheme], None]) -> None:
        with self._lock:
            self._scheme("ltp")
            for scheme in self._schemes.values():
                change(scheme)

    def _add(self, word: str, tag: str | None, effect: str) -> None:
        if word.strip():
            if effect in ("prefer", "force"):
                tag = tag or self._scheme("ltp").shapes.own_tag(word)
            self._change(lambda scheme: scheme.engine.add_words([word], tag, None, effect))

    @property
    def initialized(self) -> bool:
        return bool(self._schemes)

    def initialize(self, dictionary: StrPath | None = None) -> None:
        """Opens the model now."""
        if dictionary is not None and dictionary != self.dictionary:
            self.set_dictionary(dictionary)
        self._scheme("ltp")

    check_initialized = initialize

    def set_dictionary(self, dictionary_path: StrPath) -> None:
        """Replaces all entries by those of a file. The model goes on finding other words."""
        fresh = Tokenizer(dictionary_path)
        fresh.initialize()
        with self._lock:
            self.dictionary, self._schemes = dictionary_path, fresh._schemes

    def lcut(self, sentence: Sentence, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False) -> list[str]:
        """Words and white space. `cut_all` adds the common words inside longer ones."""
        return self._scheme("ltp").shapes.cut(decoded(sentence), False, bool(cut_all))

    def cut(
        self, sentence: Sentence, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> Iterator[str]:
        yield from self.lcut(sentence, cut_all)

    def lcut_for_search(self, sentence: Sentence, HMM: bool = True) -> list[str]:
        """White space, and each word after its sub-words."""
        return self._scheme("ltp").shapes.cut(decoded(sentence), True, False)

    def cut_for_search(self, sentence: Sentence, HMM: bool = True) -> Iterator[str]:
        yield from self.lcut_for_search(sentence)

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str, int, int]]:
        """`(word, start, end)` for what `cut` gives or, in any other mode, `cut_for_search`."""
        if not isinstance(unicode_sentence, str):
            raise ValueError(f"the text is {type(unicode_sentence).__name__}, not str")
        for start, end in self._scheme("ltp").shapes.spans(unicode_sentence, mode != "default"):
            yield unicode_sentence[start:end], start, end

    def load_userdict(self, f: StrPath | IO[Any] | Iterable[Sentence]) -> None:
        """Adds the entries of a path, an open file or a list of lines, `word [frequency] [tag]` each."""
        if isinstance(f, str | os.PathLike):
            content, name = Path(f).read_bytes(), os.fspath(f)
        else:
            parts = [f.read()] if hasattr(f, "read") else f
            content = b"\n".join(part.encode() if isinstance(part, str) else part for part in parts)
            name = str(getattr(f, "name", "the dictionary"))
        self._change(lambda scheme: scheme.shapes.load(content, name))

    def add_word(self, word: Sentence, freq: int | str | None = None, tag: str | None = None) -> None:
        """Makes a word come out whole. Of frequencies only 0 has an effect, which is `del_word`'s."""
        if freq is not None and int(freq) == 0:
            self.del_word(word)
        else:
            self._add(decoded(word), tag, "prefer")

    def del_word(self, word: Sentence) -> None:
        """Keeps a word from coming out whole."""
        self._add(decoded(word), None, "forbid")

    def suggest_freq(self, segment: Sentence | Iterable[Sentence], tune: bool = False) -> int:
        """With `tune`, forces a word, or a cut between several. Gives the frequency that `add_word` would need."""
        parts = [decoded(part) for part in ([segment] if isinstance(segment, str | bytes) else segment) if part]
        if tune:
            self._add(" ".join(parts), None, "split" if len(parts) > 1 else "force")
        return 0 if len(parts) > 1 else 1


dt = Tokenizer()
