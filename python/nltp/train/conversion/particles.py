"""Mends the function words that treebanks head differently from LTP, in a tree that otherwise has its relations."""

import re

from .lexicon import MODALS, NEGATIONS, word_set
from .nodes import Node

_DETERMINERS = word_set("每 这 這 那 哪 某 另 此 该 該")
_NUMERAL = re.compile(r"[\d一二两兩三四五六七八九十百千万萬几幾半]+")
_VIEWPOINT_VERBS = word_set("说 說 看 讲 講")
_VIEWPOINTS = word_set("来说 來說 来看 來看 来讲 來講 而言")
_VIEWPOINT_OPENERS = word_set(
    "对 對 对于 對於 从 從 就 以 拿 由 一般 严格 嚴格 总的 總的 总体 總體 整体 整體 相对 相對 具体 具體 简单 簡單 通常"
)
_DATELINE = re.compile(r".+月.+日(电|電|讯|訊)")


def raise_passive_marker(marker: Node) -> None:
    """The agent between 被 and its verb is the object of 被."""
    verb = marker.head
    if marker.word == "被" and marker.label == "ADV" and verb and not marker.labelled("POB"):
        for agent in [child for child in verb.after(marker.index) if child.index < verb.index][:1]:
            if agent.label in ("SBV", "FOB"):
                agent.attach(marker, "POB")


def demote_approximator(node: Node) -> None:
    """左右 closes an amount, and does not head it."""
    if node.word != "左右":
        return
    amounts = [child for child in node.before(node.index) if child.end == node.index and child.label == "ATT"]
    if amounts and any(_NUMERAL.match(word.word) for word in amounts[0].subtree()):
        amounts[0].replace_head("RAD")
        amounts[0].adopt(node.children)
    elif node.label == "CMP" and node.head:
        node.attach(next((s for s in node.head.after(node.head.index) if s.end == node.index), node.head), "RAD")


def demote_viewpoint(node: Node, nodes: list[Node]) -> None:
    """来说, 来看 and 而言 close the phrase before them, which modifies the clause that follows."""
    first = nodes[node.index - 1] if node.word in _VIEWPOINT_VERBS and node.index else node
    if first.word not in (_VIEWPOINTS if first is node else ("来", "來")):
        return
    phrases = [child for child in node.before(first.index) if child.word in _VIEWPOINT_OPENERS]
    if not phrases:
        if first is node and node.head and node.head.label == "POB" and node.head.head and not node.precedes_head:
            node.attach(node.head.head, "RAD")
        return
    phrase = phrases[-1]
    if clauses := [child for child in node.after(node.index) if child.label in ("VOB", "COO")]:
        clauses[0].replace_head("ADV")
        clauses[0].adopt(child for child in node.children if not phrase.index <= child.index < node.index)
    elif node.label != "ADV":
        return
    phrase.replace_head("RAD")
    phrase.adopt(node.children)
    first.attach(phrase, "RAD")


def hang_determiner_on_numeral(node: Node, nodes: list[Node]) -> None:
    if node.word in _DETERMINERS and node.label == "ATT" and node.head and node.index + 1 < len(nodes):
        numeral = nodes[node.index + 1]
        if _NUMERAL.fullmatch(numeral.word) and numeral.label == "ATT" and node.head in numeral.ancestors():
            node.attach(numeral)


def hang_negation_on_modal(node: Node, nodes: list[Node]) -> None:
    if node.word in NEGATIONS and node.label == "ADV" and node.index + 1 < len(nodes):
        modal = nodes[node.index + 1]
        if modal.word in MODALS and modal.label == "ADV" and modal.head is node.head:
            node.attach(modal)


def demote_degree_verb(node: Node, nodes: list[Node]) -> None:
    """有点 before an adjective is an adverb, also where a treebank has it as 有 and 点."""
    measure = nodes[node.index + 1] if node.word == "有" and node.index + 1 < len(nodes) else node
    if (measure.word if measure is node else node.word + measure.word) not in ("有点", "有點", "有点儿", "有些"):
        return
    for quality in [child for child in node.labelled("VOB") if child.tag in ("VA", "ADJ")][:1]:
        quality.replace_head("ADV")
        quality.adopt(node.children)
        if measure is not node:
            measure.attach(node, "CMP")


def flatten_dateline(node: Node, nodes: list[Node]) -> None:
    """In 某社 某地 五月 一日 电, the agency, the place and the date are attributes."""
    if len(node.word) == 1 and _DATELINE.fullmatch("".join(word.word for word in nodes[: node.index + 1])):
        for part in node.labelled("ADV", "SBV"):
            part.label = "ATT"
