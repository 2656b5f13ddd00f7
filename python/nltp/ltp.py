"""`LTP`: an opened model."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, Self, overload

from ._native import DEFAULT_MODEL, VERSION, Document
from .batching import batches, strings, text_weight
from .catalog import StrPath, locate
from .dating import Now, Nows, dated
from .pickling import Opening, pack_dictionary, restore
from .pipeline import Pipeline
from .search import Search
from .staged import Staged

_DOWNLOAD_KEYWORDS = {"force_download", "resume_download", "proxies", "use_auth_token", "token", "revision"}


def _names(tasks: Iterable[str] | None) -> list[str] | None:
    return None if tasks is None else [tasks] if isinstance(tasks, str) else list(tasks)


class LTP(Staged, Pipeline, Search):
    """Opens `fast`, `small`, `base` or a model folder. One instance serves many threads, survives `fork`, and pickles.

    `device` is `auto`, `cpu`, `cuda` or `cuda:N`. `threads` defaults to the CPUs that the process may use. `path`,
    `pretrained_model_name_or_path` and `map_location` are LTP's names for the model and device. `cache_dir` and
    `local_files_only` apply to building `base`; LTP's other download keywords are accepted and have no effect.
    """

    def __init__(
        self,
        model: StrPath = DEFAULT_MODEL,
        device: object = "auto",
        *,
        scheme: str = "ltp",
        threads: int | None = None,
        path: StrPath | None = None,
        pretrained_model_name_or_path: StrPath | None = None,
        map_location: object = None,
        cache_dir: StrPath | None = None,
        local_files_only: bool = False,
        **download_options: object,
    ) -> None:
        if unknown := download_options.keys() - _DOWNLOAD_KEYWORDS:
            raise TypeError(f"LTP() got an unexpected keyword argument {unknown.pop()!r}")
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        self._model = locate(path or pretrained_model_name_or_path or model, cache_dir, local_files_only)
        self._scheme, self._threads = scheme, threads
        self._open(device if map_location is None else map_location, [])

    def _opening(self, device: str, token: bytes) -> Opening:
        return Opening(self._model, self._scheme, device, self._threads, token)

    def _open(self, device: object, entries: list[tuple[str, str | None, str | None, str]]) -> None:
        name = f"cuda:{device}" if isinstance(device, int) else str(device or "auto")
        token = os.urandom(16)
        engine = self._opening(name, token).open()
        engine.add_entries(entries)
        self._engine, self._device, self._token = engine, name, token
        self._packed = (-1, b"")  # a revision of the dictionary, and its entries

    def __getstate__(self) -> dict[str, Any]:
        if (revision := self._engine.revision) != self._packed[0]:
            self._packed = (revision, pack_dictionary(self._engine))
        return {**vars(self), "_engine": self._packed[1], "_packed": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        dictionary = state["_engine"]
        if isinstance(dictionary, list):  # pickled by 0.1.0, which forced every entry
            self._model = self._model if self._model.is_absolute() else locate(DEFAULT_MODEL)
            self._open(self._device, [(word, pos, entity, "force") for word, pos, entity in dictionary])
        else:
            self._engine = restore(self._opening(self._device, self._token), dictionary)
            self._packed = (self._engine.revision, dictionary)

    def __repr__(self) -> str:
        return f"LTP({self.name!r}, scheme={self.scheme!r}, device={self.device!r}, threads={self.threads})"

    @property
    def name(self) -> str:
        """The model's name, from its manifest."""
        return self._engine.name

    @property
    def scheme(self) -> str:
        return self._engine.scheme

    @property
    def tasks(self) -> list[str]:
        """The scheme's tasks."""
        return self._engine.tasks

    @property
    def device(self) -> str:
        return self._engine.device

    @property
    def threads(self) -> int:
        return self._engine.threads

    def to(self, device: object) -> Self:
        """Moves the model, with its dictionary, to `device`."""
        if str(device) != self.device:
            self._open(device, self._engine.entries())
        return self

    def cuda(self, device: object = None) -> Self:
        return self.to("cuda:0" if device is None else device)

    def cpu(self) -> Self:
        return self.to("cpu")

    def eval(self) -> Self:
        """Does nothing: LTP's programs call it."""
        return self

    half = float = eval  # the precision follows the device

    @property
    def version(self) -> str:
        """nltp's, where LTP gives its own."""
        return VERSION

    @overload
    def analyze(  # type: ignore[overload-overlap]
        self, texts: str, tasks: Iterable[str] | None = None, *, split: bool = True, now: Now = None
    ) -> Document: ...
    @overload
    def analyze(
        self, texts: Iterable[str], tasks: Iterable[str] | None = None, *, split: bool = True, now: Nows = None
    ) -> list[Document]: ...
    def analyze(
        self, texts: Iterable[str], tasks: Iterable[str] | None = None, *, split: bool = True, now: Nows = None
    ) -> Any:
        """A document for a text, or a list of them for a list, tuple or Series, which is much faster than a loop.

        Words always come; by default so does every task of the scheme. Unless `split`, each text is one sentence.
        In the scheme `detailed`, `now` is when the text was written: one time for all texts, or one for each.
        """
        if isinstance(texts, str):
            return self.analyze([texts], tasks, split=split, now=now)[0]
        if now is None:
            return self._engine.analyze(texts, False, _names(tasks), split)
        batch = list(texts) if isinstance(texts, Iterator) else texts
        return self._engine.analyze_dated(batch, [time for _, time in dated(batch, now)], _names(tasks), split)

    def analyze_words(self, sentences: Iterable[Iterable[str]], tasks: Iterable[str] | None = None) -> list[Document]:
        """A one-sentence document for each list of words, which stay as they are."""
        return self._engine.analyze(sentences, True, _names(tasks), False)

    def stream(
        self, texts: Iterable[str], tasks: Iterable[str] | None = None, *, split: bool = True, now: Nows = None
    ) -> Iterator[Document]:
        """A document for each text of any iterable, in order and in bounded memory."""
        if isinstance(texts, str):
            raise TypeError("the input is str, not an iterable of str")
        return self._stream(dated(strings(iter(texts)), now), _names(tasks), split)

    def _stream(self, texts: Iterator[tuple[str, str]], tasks: list[str] | None, split: bool) -> Iterator[Document]:
        for batch in batches(texts, lambda item: text_weight(item[0]), self.threads):
            yield from self._engine.analyze_dated([text for text, _ in batch], [now for _, now in batch], tasks, split)

    @overload
    def cut(self, texts: str) -> list[str]: ...  # type: ignore[overload-overlap]
    @overload
    def cut(self, texts: Iterable[str]) -> list[list[str]]: ...
    def cut(self, texts: Iterable[str]) -> list[Any]:
        """Just the words of a text, or of each text of a batch."""
        return self._engine.cut(texts)

    def add_word(
        self, word: str, freq: int = 1, pos: str | None = None, entity: str | None = None, *, force: bool = False
    ) -> None:
        """Makes `word` come out whole, with the tag and entity label if given. `freq` has no effect.

        Unless `force`, it yields where it would cut a word that the model is sure of, and leaves a longer name whole.
        """
        self.add_words([word], freq, pos=pos, entity=entity, force=force)

    def add_words(
        self,
        words: Iterable[str],
        freq: int = 2,
        *,
        pos: str | None = None,
        entity: str | None = None,
        force: bool = False,
        max_window: int | None = None,
    ) -> None:
        """`add_word` for one word or many: all of them or, if one is invalid, none. `max_window` is not needed."""
        if isinstance(freq, str) and not freq.isdecimal():
            raise TypeError(f"the second argument is a frequency: for a tag, write pos={freq!r}")
        self._engine.add_words(
            [words] if isinstance(words, str) else words, pos, entity, "force" if force else "prefer"
        )

    def add_split(self, parts: Iterable[str]) -> None:
        """Makes the text of `parts` come out cut between them: `add_split(["中", "将"])`, or `add_split("中 将")`."""
        self._engine.add_words([parts if isinstance(parts, str) else " ".join(parts)], None, None, "split")

    def forbid_word(self, word: str) -> None:
        """Keeps `word` from ever coming out as one word. The model chooses where to cut it."""
        self._engine.add_words([word], None, None, "forbid")

    def init_dict(self, path: StrPath, max_window: int | None = None) -> None:
        """Adds the entries of a file with `word [frequency] [tag] [entity] [effect]` a line, such as jieba's."""
        self._engine.init_dict(path)

    def remove_word(self, word: str) -> bool:
        """Removes the entry for a text, even a split or a forbidden word, and says whether there was one."""
        return self._engine.remove_word(word)
