"""Rules that bring a corpus into a scheme's conventions. A recipe names them; None drops the sentence."""

from collections.abc import Callable
from dataclasses import replace

from ..sentence import Sentence
from .entities import cluener_entities, cmner_entities, ltp_entities, names_only, resume_entities
from .graph_labels import coarse_graph
from .graph_trees import ltp_tree_from_graph
from .names import varied_names, varied_people
from .people_daily import ltp_words
from .roles import frames_from_graph, with_adjunct_labels
from .ud_trees import ltp_tree_from_ud
from .words import coarser_words


def universal_tags(sentence: Sentence) -> Sentence:
    return replace(sentence, tags=sentence.universal_tags)


CONVERSIONS: dict[str, Callable[[Sentence], Sentence | None]] = {
    convert.__name__: convert
    for convert in (
        cluener_entities,
        cmner_entities,
        coarse_graph,
        coarser_words,
        frames_from_graph,
        ltp_entities,
        ltp_tree_from_graph,
        ltp_tree_from_ud,
        ltp_words,
        names_only,
        resume_entities,
        universal_tags,
        varied_names,
        varied_people,
        with_adjunct_labels,
    )
}
