"""Turns a tree headed by content words into one in LTP's conventions.

A treebank's rules give each node one of LTP's relations or one of the provisional labels below, and `finish` does the
rest. COO may point either way until then.
"""

from collections.abc import Callable
from itertools import pairwise

from ..sentence import Edge
from . import particles
from .lexicon import COVERBS, DE, EXISTENTIALS, PASSIVE_MARKERS, PIVOT_VERBS, word_set
from .nodes import Node, lift_crossing_arcs
from .punctuation import attach_punctuation

PREPOSITION = "preposition"  # will head its head, as POB
FINAL = "final"  # a localiser, measure word or name that will head the word before, as ATT
GOVERNOR = "governor"  # a verb such as 是 that will head its head, as VOB

_MAX_LIFTS = 3  # more than this, and the rules have misread the sentence
_BREAKS = {"、": 1, "，": 2, ",": 2, "；": 2, ";": 2, "：": 3, "∶": 3, ":": 3, "。": 4, "！": 4, "？": 4}
_VERB_TAGS = word_set("VV VA VC VE VERB ADJ")
_POSTVERBAL_PREPOSITIONS = word_set("于 於 在 至 给 給 向 往 自")  # not 到, which is a complement
_TELLING_VERBS = word_set("告诉 告訴 问 問 询问 詢問 通知 告知 回答 答应 答應")


def finish(nodes: list[Node]) -> list[Edge] | None:
    """The tree in LTP's conventions, or None if it comes out unsound."""
    words = [node for node in nodes if node.label != "WP"]
    if not _detach_punctuation(nodes):
        return None
    _apply(words, _hang_particle_on_word_before, _chain_date, _raise_final, _raise_governor)
    _apply(words, _put_first_conjunct_on_top, _raise_preposition)
    for node in words:
        _chain_conjuncts(node, nodes)
    _apply(words, _share_particle, _give_object_to_complement, _mark_coverb_object, _take_object_from_complement)
    _apply(words, particles.raise_passive_marker, particles.demote_approximator)
    _apply(words, _mark_pivot, _mark_objects, _mark_passive_subject)
    for node in words:
        particles.demote_viewpoint(node, nodes)
        particles.demote_degree_verb(node, nodes)
        particles.hang_determiner_on_numeral(node, nodes)
        particles.hang_negation_on_modal(node, nodes)
        particles.flatten_dateline(node, nodes)
    if lift_crossing_arcs(words) > _MAX_LIFTS or not all(map(_points_the_right_way, words)):
        return None
    attach_punctuation(nodes, words)
    lift_crossing_arcs(nodes)
    return [Edge(n.index, n.head.index, n.label) if n.head else Edge(n.index, None, "HED") for n in nodes]


def gather_measure_phrase(measure: Node) -> None:
    """Hang the numeral and demonstrative just before a measure word on it, rather than on its noun."""
    if measure.head and measure.precedes_head:
        for sibling in reversed(measure.head.before(measure.index)):
            if sibling.tag not in ("CD", "OD", "DT", "NUM", "DET") or sibling.end != measure.start:
                break
            if not sibling.labelled("RAD", FINAL):
                sibling.attach(measure, "ATT")


def is_bracketed(node: Node, nodes: list[Node]) -> bool:
    """Whether a phrase is set off from the head before it by a bracket, comma or dash."""
    start = min(n.index for n in node.subtree() if n.label != "WP" or n is node)
    return start > 0 and nodes[start - 1].word in ("（", "(", "，", ",", "：", "——", "、", "/")


def _apply(words: list[Node], *steps: Callable[[Node], None]) -> None:
    for step in steps:
        for word in words:
            step(word)


def _hang_particle_on_word_before(node: Node) -> None:
    is_stray = node.word in ("的", "地") and node.label == "ADV" and not node.children
    if is_stray and node.head and (siblings := node.head.before(node.index)):
        node.attach(siblings[-1], "RAD")


def _chain_date(node: Node) -> None:
    """A year modifies its month, which modifies the day."""
    if node.label == "ATT" and node.head and node.word.endswith("年"):
        for month in node.head.after(node.index)[:1]:
            if month.label == "ATT" and month.word.endswith("月"):
                node.attach(month)


def _share_particle(node: Node) -> None:
    """的 or 等 after the last of several conjuncts closes them all, so it hangs on the first."""
    if node.label == "RAD" and node.word in ("的", "地", "等", "等等"):
        while (last := node.head) and last.label == "COO" and last.head and last.head.end == last.end:
            is_modifier = last.head.label in ("ATT", "ADV") and not last.head.labelled("RAD")
            if last.after(node.index) or not (is_modifier or node.word[0] == "等"):
                return
            node.attach(last.head)


def _detach_punctuation(nodes: list[Node]) -> bool:
    for mark in nodes:
        if mark.label == "WP":
            if mark.head is None:
                return False
            mark.head.adopt(mark.children)
            mark.attach(None)
    return True


def _raise_final(node: Node) -> None:
    if node.label == FINAL:
        old = node.replace_head("ATT")
        node.adopt(old.after(node.index))
        for marker in old.labelled(PREPOSITION, GOVERNOR, "LAD")[-1:]:
            node.adopt(old.before(marker.index + 1))


def _raise_governor(node: Node) -> None:
    if node.label == GOVERNOR:
        old = node.replace_head("VOB")
        node.adopt(old.before(node.index))
        for stray in reversed(node.labelled("ATT")):  # no attribute reaches its noun across a verb
            stray.label = "ADV" if node.labelled("SBV") else "SBV"
        node.adopt(child for child in old.after(old.index) if child.source == "parataxis" or child.label == GOVERNOR)


def _raise_preposition(node: Node) -> None:
    if node.label == PREPOSITION and node.head and node.head.head is None:
        node.label = "ADV"
    elif node.label == PREPOSITION:
        old = node.replace_head("POB")
        node.adopt(old.before(node.index))
        for child in old.after(old.index):
            closes_phrase = child.word in DE and node.label == "ATT" and not old.after(child.index)
            if closes_phrase or (child.label == "COO" and child.labelled(PREPOSITION)):
                child.attach(node)


def _put_first_conjunct_on_top(node: Node) -> None:
    while node.label == "COO" and node.precedes_head:
        old = node.replace_head("COO")
        node.adopt(old.before(node.index))  # the shared subject, and whatever else precedes both


def _chain_conjuncts(first: Node, nodes: list[Node]) -> None:
    """Hang each conjunct on the first of its run. A stronger punctuation mark starts a new run."""
    if first.label == "COO" and first.head:
        return
    members = [first]
    for member in members:
        members.extend(member.labelled("COO"))
    members.sort(key=lambda member: member.index)
    breaks = [max(_BREAKS.values()) + 1, *(_break_before(b, a, nodes) for a, b in pairwise(members))]
    for position, member in enumerate(members[1:], 1):
        member.attach(next(members[i] for i in reversed(range(position)) if breaks[i] > breaks[position]))


def _break_before(member: Node, previous: Node, nodes: list[Node]) -> int:
    start = min([member.index, *(child.start for child in member.children if child.start > previous.index)])
    strength = 1 if member.labelled("LAD") else 0
    while start - 1 > previous.index and nodes[start - 1].label == "WP":
        start -= 1
        strength = max(strength, _BREAKS.get(nodes[start].word, 0))
    return strength


def _give_object_to_complement(node: Node) -> None:
    """In 生 于 北京, the place is the object of the preposition."""
    if node.label == "CMP" and node.head and node.word in _POSTVERBAL_PREPOSITIONS and not node.children:
        following = node.head.after(node.index)
        objects = [child for child in following if child.label == "VOB"]
        if objects:
            node.adopt(child for child in following if child.label == "RAD" and child.index < objects[0].index)
            objects[0].attach(node, "POB")


def _take_object_from_complement(node: Node) -> None:
    """In 走 到 门口, the place is the object of the verb."""
    if node.word == "到" and node.label == "CMP" and node.head and node.head.index + 1 == node.index:
        for thing in node.labelled("POB", "VOB"):
            thing.attach(node.head, "VOB")


def _mark_coverb_object(node: Node) -> None:
    if node.word in COVERBS and node.label in ("ADV", "ATT", "CMP") and not node.labelled("POB", "SBV"):
        is_copula = node.word in ("为", "為", "作为", "作為") and node.label != "ADV"
        for thing in [] if is_copula else node.labelled("VOB")[:1]:
            thing.label = "POB"


def _mark_pivot(verb: Node) -> None:
    """The subject of the clause after 让, 使 or 有 is that verb's pivot."""
    objects = verb.labelled("VOB")
    takes_pivot = verb.word in EXISTENTIALS or (verb.word in PIVOT_VERBS and verb.word not in ("称", "稱"))
    if takes_pivot and len(objects) == 1 and not verb.labelled("DBL"):
        for subject in objects[0].labelled("SBV")[:1]:
            if subject.start == objects[0].start and subject.index > verb.index:
                subject.attach(verb, "DBL")


def _mark_objects(verb: Node) -> None:
    objects = verb.labelled("VOB")
    if len(objects) < 2:
        return
    first, second = objects[:2]
    if first.tag in _VERB_TAGS or verb.labelled("DBL", "IOB"):
        for later in objects[1:]:
            later.attach(first, "COO")
    else:
        first.label = "DBL" if second.tag in _VERB_TAGS and verb.word not in _TELLING_VERBS else "IOB"


def _mark_passive_subject(verb: Node) -> None:
    for marker in verb.labelled("ADV"):
        if marker.word in PASSIVE_MARKERS and (marker.word == "被" or not verb.labelled("VOB")):
            for subject in verb.labelled("SBV"):
                if subject.index < marker.index:
                    subject.label = "FOB"


def _points_the_right_way(node: Node) -> bool:
    if node.head is None:
        return True
    if node.precedes_head:
        return node.label in ("SBV", "FOB", "ATT", "ADV", "LAD")
    return node.label in ("VOB", "IOB", "DBL", "CMP", "COO", "POB", "RAD")
