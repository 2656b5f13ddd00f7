"""Search tokens and keywords."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self, overload

from . import _native
from ._native import Document, Engine, IdfFitter, KeywordChoice, StopList, Token, Weights
from .batching import batches, strings, text_weight
from .catalog import StrPath
from .files import writing_file


class Keyword(NamedTuple):
    """A word or whole name as it is first written, its score, each `(start, end)` where it appears, and its tag."""

    text: str
    score: float
    spans: list[tuple[int, int]]
    pos: str | None


class Idf:
    """How rare each term is: a mapping's weights, those of a file with `word weight` a line, or the shipped ones."""

    def __init__(self, source: "StrPath | Mapping[str, float] | Weights | None" = None) -> None:
        if source is None or isinstance(source, str | os.PathLike):
            self._weights = Weights.read(source)
        elif isinstance(source, Weights):
            self._weights = source
        elif hasattr(source, "items"):
            self._weights = Weights(list(source.items()))
        else:
            raise TypeError(f"the IDF is {type(source).__name__}, not a path or a mapping from words to weights")

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, float]]]:
        return type(self), (self.to_dict(),)

    def weight(self, word: str) -> float:
        """A word's weight, which is the median if it is not listed."""
        return self._weights.weight(word)

    def to_dict(self) -> dict[str, float]:
        """Each term's weight, commonest first."""
        return dict(self._weights.items())

    def save(self, path: StrPath) -> None:
        with writing_file(Path(path)) as file:
            file.write(self._weights.to_text().encode())


class StopWords:
    """Words that are never keywords: the given ones, those of a file with one on each line, or the shipped ones."""

    def __init__(self, source: StrPath | Iterable[str] | None = None) -> None:
        is_file = source is None or isinstance(source, str | os.PathLike)
        self._list = StopList.read(source) if is_file else StopList(source)  # type: ignore[arg-type]

    def __reduce__(self) -> tuple[type[Self], tuple[list[str]]]:
        return type(self), (list(self),)

    def __iter__(self) -> Iterator[str]:
        return iter(self._list.terms())

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._list.contains(word)

    def __or__(self, words: Iterable[str]) -> Self:
        return type(self)([*self, *([words] if isinstance(words, str) else words)])


IdfSource = Idf | StrPath | Mapping[str, float] | None
StopWordsSource = StopWords | StrPath | Iterable[str] | None


def keyword_choice(
    top: int | None, method: str, idf: IdfSource, stop_words: StopWordsSource, tags: Iterable[str] | None
) -> KeywordChoice:
    if top is not None and top < 0:
        raise ValueError(f"top must be at least 0, or None for all, not {top}")
    return KeywordChoice(
        top,
        method,
        None if idf is None else (idf if isinstance(idf, Idf) else Idf(idf))._weights,
        None
        if stop_words is None
        else (stop_words if isinstance(stop_words, StopWords) else StopWords(stop_words))._list,
        None if tags is None else [tags] if isinstance(tags, str) else list(tags),
    )


class Search:
    _engine: Engine

    @overload
    def tokenize(self, texts: str, mode: str = "index") -> list[Token]: ...  # type: ignore[overload-overlap]
    @overload
    def tokenize(self, texts: Iterable[str], mode: str = "index") -> list[list[Token]]: ...
    def tokenize(self, texts: Iterable[str], mode: str = "index") -> list[Any]:
        """The search tokens of a text, or of each text of a batch, without punctuation.

        The mode `index` gives words and all that lies inside them, and `query` gives words alone.
        """
        if isinstance(texts, str):
            return _native.tokenize(self._engine, [texts], mode)[0]
        return _native.tokenize(self._engine, texts, mode)

    @overload
    def cut_for_search(self, texts: str) -> list[str]: ...  # type: ignore[overload-overlap]
    @overload
    def cut_for_search(self, texts: Iterable[str]) -> list[list[str]]: ...
    def cut_for_search(self, texts: Iterable[str]) -> list[Any]:
        """The words of a text, or of each text of a batch, each after its sub-words, without punctuation."""
        if isinstance(texts, str):
            return _native.cut_for_search(self._engine, [texts])[0]
        return _native.cut_for_search(self._engine, texts)

    @overload
    def keywords(  # type: ignore[overload-overlap]
        self,
        texts: str | Document,
        top: int | None = 20,
        *,
        method: str = "tfidf",
        idf: IdfSource = None,
        stop_words: StopWordsSource = None,
        tags: Iterable[str] | None = None,
    ) -> list[Keyword]: ...
    @overload
    def keywords(
        self,
        texts: Iterable[str] | Iterable[Document],
        top: int | None = 20,
        *,
        method: str = "tfidf",
        idf: IdfSource = None,
        stop_words: StopWordsSource = None,
        tags: Iterable[str] | None = None,
    ) -> list[list[Keyword]]: ...
    def keywords(
        self,
        texts: Any,
        top: int | None = 20,
        *,
        method: str = "tfidf",
        idf: IdfSource = None,
        stop_words: StopWordsSource = None,
        tags: Iterable[str] | None = None,
    ) -> list[Any]:
        """The best keywords of a text or a document, or of each in a batch. Names stay whole.

        `method` is `tfidf` or `textrank`. `idf` and `stop_words` replace the shipped ones, and `tags` are the only ones
        that a keyword may have. A path is read at each call, whereas an `Idf` or `StopWords` is read once.
        """
        choice = keyword_choice(top, method, idf, stop_words, tags)
        is_one = isinstance(texts, str | Document)
        batch = [texts] if is_one else list(texts) if isinstance(texts, Iterator) else texts
        if isinstance(batch, Iterable) and all(isinstance(item, Document) for item in batch):
            found = [choice.of_document(self._engine, document) for document in batch]
        else:
            found = choice.of_texts(self._engine, batch)
        lists = [list(map(Keyword._make, keywords)) for keywords in found]
        return lists[0] if is_one else lists

    def fit_idf(self, texts: Iterable[str], *, min_documents: int = 1) -> Idf:
        """Weights for `keywords` from any number of texts, without the terms that fewer than `min_documents` have."""
        if isinstance(texts, str | Mapping) or hasattr(texts, "columns"):
            raise TypeError(f"the input is {type(texts).__name__}, not an iterable of str")
        fitter = IdfFitter()
        for batch in batches(strings(texts), text_weight, self._engine.threads):
            fitter.add(self._engine, batch)
        return Idf(fitter.weights(max(min_documents, 1)))

    @property
    def fingerprint(self) -> str:
        """Stands for the model, scheme, dictionary and version of nltp. When it changes, so may a text's tokens."""
        return _native.fingerprint(self._engine)
