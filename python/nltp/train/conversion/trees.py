"""Turns a tree headed by content words into one in LTP's conventions.

A treebank's rules give each node one of LTP's relations or one of the provisional labels below, and `finish` does the
rest. COO may point either way until then.
"""

from itertools import pairwise

from ..sentence import Edge
from .lexicon import DE, PASSIVE_MARKERS, PIVOT_VERBS
from .nodes import Node, lift_crossing_arcs
from .punctuation import attach_punctuation

PREPOSITION = "preposition"  # will head its head, as POB
FINAL = "final"  # a localiser, measure word or name that will head the word before, as ATT
GOVERNOR = "governor"  # a verb such as 是 that will head its head, as VOB

_MAX_LIFTS = 3  # more than this, and the rules have misread the sentence
_BREAKS = {"、": 1, "，": 2, ",": 2, "：": 3, ":": 3, "；": 3, ";": 3, "。": 4, "！": 4, "？": 4}


def finish(nodes: list[Node]) -> list[Edge] | None:
    """The tree in LTP's conventions, or None if it comes out unsound."""
    words = [node for node in nodes if node.label != "WP"]
    if not _detach_punctuation(nodes):
        return None
    for step in (_raise_final, _raise_governor, _put_first_conjunct_on_top, _raise_preposition):
        for node in words:
            step(node)
    for node in words:
        _chain_conjuncts(node, nodes)
    for step in (_give_object_to_complement, _mark_pivot, _mark_objects, _mark_passive_subject):
        for node in words:
            step(node)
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
        node.adopt(child for child in old.after(old.index) if child.source == "parataxis" or child.label == GOVERNOR)


def _raise_preposition(node: Node) -> None:
    if node.label == PREPOSITION and node.head:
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
        node.adopt(c for c in old.after(old.index) if c.word in (*DE, "地", "等") and node.label in ("ATT", "ADV"))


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
    """In 生 于 北京 and 走 到 门口, the place is the object of the preposition."""
    if node.label == "CMP" and node.head and node.word in "于於在到至给給向往自" and not node.children:
        following = node.head.after(node.index)
        objects = [child for child in following if child.label == "VOB"]
        if objects and (node.word != "到" or objects[0].source not in ("Pat", "Cont", "Datv", "dCont", "Belg")):
            node.adopt(child for child in following if child.label == "RAD" and child.index < objects[0].index)
            objects[0].attach(node, "POB")


def _mark_pivot(verb: Node) -> None:
    """The subject of the clause after 让 or 使 is that verb's pivot."""
    objects = verb.labelled("VOB")
    if verb.word in PIVOT_VERBS and verb.word not in "称稱" and len(objects) == 1 and not verb.labelled("DBL"):
        for subject in objects[0].labelled("SBV")[:1]:
            if subject.start == objects[0].start and subject.index > verb.index:
                subject.attach(verb, "DBL")


def _mark_objects(verb: Node) -> None:
    objects = verb.labelled("VOB")
    if len(objects) > 1 and not verb.labelled("DBL", "IOB"):
        objects[0].label = "DBL" if verb.word in PIVOT_VERBS and objects[1].tag in ("VV", "VC", "VERB") else "IOB"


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
