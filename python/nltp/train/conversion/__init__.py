"""Rules that bring a corpus into a scheme's conventions. A recipe names them; None drops the sentence."""

from collections.abc import Callable
from dataclasses import replace

from ..sentence import Sentence
from .graph_labels import coarse_graph
from .graph_trees import ltp_tree_from_graph
from .people_daily import ltp_words
from .roles import frames_from_graph, with_adjunct_labels
from .ud_trees import ltp_tree_from_ud

_ENTITY_LABELS = {"PER": "Nh", "LOC": "Ns", "GPE": "Ns", "ORG": "Ni"}


def ltp_entities(sentence: Sentence) -> Sentence:
    """Renames PER, LOC, GPE and ORG, drops mentions that are not names (`PER.NOM`), and keeps other labels."""
    return replace(
        sentence,
        entities=[
            span._replace(label=_ENTITY_LABELS.get(span.label.removesuffix(".NAM"), span.label))
            for span in sentence.entities or []
            if not span.label.endswith(".NOM")
        ],
    )


def universal_tags(sentence: Sentence) -> Sentence:
    return replace(sentence, tags=sentence.universal_tags)


CONVERSIONS: dict[str, Callable[[Sentence], Sentence | None]] = {
    convert.__name__: convert
    for convert in (
        coarse_graph,
        frames_from_graph,
        ltp_entities,
        ltp_tree_from_graph,
        ltp_tree_from_ud,
        ltp_words,
        universal_tags,
        with_adjunct_labels,
    )
}
