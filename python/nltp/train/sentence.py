"""An annotated sentence: what readers produce, conversions rewrite and training consumes."""

from dataclasses import dataclass
from typing import NamedTuple


class Edge(NamedTuple):
    """An arc of a tree or graph, by word index. The root's head is None."""

    dependent: int
    head: int | None
    label: str


class Span(NamedTuple):
    """The labelled words `start` to `end`, without `end`."""

    start: int
    end: int
    label: str


class Frame(NamedTuple):
    """A predicate and its arguments, which overlap neither each other nor it."""

    predicate: int
    arguments: list[Span]


@dataclass(frozen=True, slots=True)
class Sentence:
    """Words with the layers that a corpus has; the other layers are None."""

    words: list[str]
    tags: list[str] | None = None
    universal_tags: list[str] | None = None
    entities: list[Span] | None = None
    tree: list[Edge] | None = None  # one edge per word, in word order
    graph: list[Edge] | None = None
    frames: list[Frame] | None = None
    open_words: list[bool] | None = None  # those that may really be several


UNSURE = "?"  # the label of a span that may or may not be an entity, and so is not learnt from
OUTSIDE = "O"  # the label of a span that is known to be no entity


def either(*labels: str) -> str:
    """The label of a span in which any of these entities, with any bounds, may be right."""
    return "|".join(dict.fromkeys(labels))


def choices(label: str) -> list[str]:
    return label.split("|")


def is_one_type(label: str) -> bool:
    return label not in (UNSURE, OUTSIDE) and len(choices(label)) == 1
