"""Fast Chinese words, tags, entities, syntax, semantic graphs and semantic roles."""

from . import _native
from ._native import Document, Edge, Frame, Hidden, ModelError, Sentence, Span, Token, Word, term_of
from .ltp import LTP
from .pipeline import LTPOutput
from .search import Idf, Keyword, StopWords
from .splitting import SentenceSpan, StnSplit, sentences

__version__ = _native.VERSION
__all__ = [
    "LTP",
    "Document",
    "Edge",
    "Frame",
    "Hidden",
    "Idf",
    "Keyword",
    "LTPOutput",
    "ModelError",
    "Sentence",
    "SentenceSpan",
    "Span",
    "StnSplit",
    "StopWords",
    "Token",
    "Word",
    "sentences",
    "term_of",
]
