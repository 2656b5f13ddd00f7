"""Keywords, in jieba's shapes."""

from collections.abc import Iterable
from typing import Any

from ..catalog import StrPath
from ..search import Idf, StopWords, keyword_choice
from . import posseg
from .tokenizer import Sentence, decoded, dt


class KeywordExtractor:
    def __init__(self) -> None:
        self.tokenizer, self.postokenizer = dt, posseg.dt
        self._idf: Idf | None = None
        self._stop_words: StopWords | None = None

    def set_stop_words(self, stop_words_path: StrPath) -> None:
        """Adds a file's words to the stop words."""
        self._stop_words = (self._stop_words or StopWords()) | StopWords(stop_words_path)

    def _extract(
        self, method: str, sentence: Sentence, top: int | None, weighted: bool, tags: Iterable[str], flagged: bool
    ) -> list[Any]:
        choice = keyword_choice(top or None, method, self._idf, self._stop_words, tags or None)
        # Programs give an extractor their own dictionary through either attribute.
        tokenizer = self.postokenizer.tokenizer if self.tokenizer is dt else self.tokenizer
        found = tokenizer._scheme("pku").shapes.extract(decoded(sentence), choice)
        scored = [(posseg.pair(text, tag or "x") if flagged and tags else text, score) for text, score, _, tag in found]
        return scored if weighted else [keyword for keyword, _ in scored]


class TFIDF(KeywordExtractor):
    def __init__(self, idf_path: StrPath | None = None) -> None:
        super().__init__()
        if idf_path:
            self.set_idf_path(idf_path)

    def set_idf_path(self, idf_path: StrPath) -> None:
        """Replaces the weights by those of a file, `word weight` a line."""
        self._idf = Idf(idf_path)

    def extract_tags(
        self,
        sentence: Sentence,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = (),
        withFlag: bool = False,
    ) -> list[Any]:
        """The best words, or `(word, weight)`s. With `allowPOS` and `withFlag`, each word is a `pair`."""
        return self._extract("tfidf", sentence, topK, withWeight, allowPOS, withFlag)


class TextRank(KeywordExtractor):
    def textrank(
        self,
        sentence: Sentence,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = ("ns", "n", "vn", "v"),
        withFlag: bool = False,
    ) -> list[Any]:
        """As `TFIDF.extract_tags`, by TextRank."""
        return self._extract("textrank", sentence, topK, withWeight, allowPOS, withFlag)

    extract_tags = textrank


default_tfidf, default_textrank = TFIDF(), TextRank()
extract_tags = tfidf = default_tfidf.extract_tags
set_idf_path = default_tfidf.set_idf_path
textrank = default_textrank.textrank


def set_stop_words(stop_words_path: StrPath) -> None:
    """Adds a file's words to the stop words of both methods."""
    default_tfidf.set_stop_words(stop_words_path)
    default_textrank.set_stop_words(stop_words_path)
