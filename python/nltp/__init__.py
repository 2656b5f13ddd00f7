"""Fast Chinese words, tags, entities, syntax, semantic graphs and semantic roles."""

from . import _native
from ._native import Document, Edge, Frame, Hidden, ModelError, Sentence, Span, Word
from .ltp import LTP
from .pipeline import LTPOutput
from .splitting import SentenceSpan, StnSplit, sentences

__version__ = _native.VERSION
__all__ = [
    "LTP",
    "Document",
    "Edge",
    "Frame",
    "Hidden",
    "LTPOutput",
    "ModelError",
    "Sentence",
    "SentenceSpan",
    "Span",
    "StnSplit",
    "Word",
    "sentences",
]
