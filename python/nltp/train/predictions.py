"""An exported model's answers, in the terms that corpora are read into."""

from .._native import Document
from .network import Blueprint
from .readers import DataError
from .sentence import Edge, Frame, Sentence, Span


def scheme_with(head: str, blueprint: Blueprint, model: str) -> str:
    """A scheme that has the head: the one in its name, if that does."""
    schemes = [name for name, scheme in blueprint.schemes.items() if head in scheme.heads.values()]
    if not schemes:
        raise DataError(f"the model {model} has no head {head}")
    return max(schemes, key=lambda name: head.startswith(f"{name}_"))


def sentence_of(document: Document) -> Sentence:
    """Without entities, which may cut words."""
    found = document.sentences[0]
    return Sentence(
        [word.text for word in found.words],
        [word.pos or "" for word in found.words],
        tree=[Edge(word.index, word.head and word.head.index, word.deprel or "") for word in found.words],
        graph=[Edge(edge.dependent.index, edge.head and edge.head.index, edge.label) for edge in found.edges],
        frames=[
            Frame(
                frame.predicate.index, [Span(a.words[0].index, a.words[-1].index + 1, a.label) for a in frame.arguments]
            )
            for frame in found.frames
        ],
    )
