"""LTP's trees from Universal Dependencies trees, by rule."""

import re

from ..sentence import Edge, Sentence
from .lexicon import CONJUNCTIONS, COVERBS, DE, EXISTENTIALS, LOCALISERS, PIVOT_VERBS, SUBORDINATORS, word_set
from .nodes import Node, link
from .trees import FINAL, GOVERNOR, PREPOSITION, finish, gather_measure_phrase, is_bracketed

_FULL_VERBS = word_set("想 需要 希望 愿意 願意 喜欢 喜歡")
_TRAILERS = word_set("的 之 地 得 等 等等 们 們 的话 的話 了 着 著 过 過 般 似的 而已")
_FUSED = re.compile(
    "([也都则則亦不就即却卻并並而仍还還又便才只均皆乃更正这這]|并不|並不)([是为為])"
    "|([不未])([会會能敢再可])|([很最更较較太])([大小高低多少长長短快慢早好强強远遠近难難])"
)
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "PART", "X", "SYM", "DET")


def ltp_tree_from_ud(sentence: Sentence) -> Sentence | None:
    """The words and their tree in LTP's relations, or None. Fused words such as 都是 come back as two."""
    if sentence.tree is None or sentence.universal_tags is None:
        return None
    nodes = _nodes(sentence.words, sentence.universal_tags, sentence.tree)
    if nodes is None:
        return None
    for node in nodes:
        node.label = "WP" if node.source == "punct" or node.tag == "PUNCT" else "HED"
    for node in nodes:
        if node.head and node.label != "WP":
            node.label = _label_before(node, node.head) if node.precedes_head else _label_after(node, node.head, nodes)
    for node in nodes:
        _demote_coverb(node)
        _demote_plural_suffix(node)
        _raise_second_verb(node)
        _give_object_to_linking_verb(node)
        if node.source == "clf":
            gather_measure_phrase(node)
    tree = finish(nodes)
    return Sentence([node.word for node in nodes], tree=tree) if tree else None


def _nodes(words: list[str], tags: list[str], tree: list[Edge]) -> list[Node] | None:
    """The tree's nodes, with an adverb or pronoun split from the word that GSD fuses it with."""
    nodes: list[Node] = []
    heads: list[int | None] = []
    positions = []
    for word, tag, edge in zip(words, tags, tree, strict=True):
        if (fused := _FUSED.fullmatch(word)) and tag in ("AUX", "VERB", "ADJ"):
            first, word = filter(None, fused.groups())
            source = "nsubj" if first in "这這" else "advmod"
            nodes.append(Node(len(nodes), first, "ADV", source))
            heads.append(edge.head if edge.label == "aux" else edge.dependent)
        positions.append(len(nodes))
        nodes.append(Node(len(nodes), word, tag, edge.label))
        heads.append(edge.head)
    return nodes if link(nodes, [None if head is None else positions[head] for head in heads]) else None


def _label_before(node: Node, head: Node) -> str:
    """The label of a word that precedes its head."""
    match node.source.partition(":")[0]:
        case "csubj" if _is_full_clause(node) and not head.sourced("cop") and head.word not in {"是", *PIVOT_VERBS}:
            return "COO"
        case "nsubj" | "csubj":
            return "FOB" if node.source.endswith(":pass") else "SBV"
        case "obj" | "iobj":
            return "ADV" if node.sourced("case") else "FOB"
        case "cop":
            return GOVERNOR
        case "aux":
            return GOVERNOR if node.word in _FULL_VERBS else "ADV"
        case "case":
            return "ATT" if node.tag == "PART" else _preposition_label(node, head)
        case "mark":
            if node.word == "所":
                return "LAD"
            return _preposition_label(node, head) if node.word in COVERBS and node.tag == "ADP" else "ADV"
        case "cc":
            return "LAD" if node.word in CONJUNCTIONS or head.tag in _NOMINAL and not head.sourced("cop") else "ADV"
        case "advcl" | "xcomp" | "ccomp" | "parataxis" | "conj":
            return "ADV" if _is_adverbial(node) else "COO"
        case "acl" if node.source == "acl" and _ends_with_comma(node) and node.sourced("cop"):
            return "COO"
        case "nmod":
            return "ADV" if _modifies_clause(node, head) else "ATT"
        case "det" | "nummod" | "amod" | "acl" | "compound" | "clf" | "appos" | "flat":
            return "ATT"
    return "ADV"


def _preposition_label(node: Node, head: Node) -> str:
    is_conjunction = node.word in SUBORDINATORS or node.word[0] in "虽雖尽儘"
    if is_conjunction and (head.tag not in _NOMINAL or head.sourced("cop")):
        return "ADV"
    return "ADV" if head.source in ("root", "parataxis") else PREPOSITION


def _is_full_clause(node: Node) -> bool:
    return bool(node.sourced("nsubj")) and _ends_with_comma(node)


def _ends_with_comma(node: Node) -> bool:
    return any(child.word in ("，", ",") for child in node.after(node.index))


def _modifies_clause(node: Node, head: Node) -> bool:
    if copulas := head.sourced("cop"):
        return node.index < copulas[0].index
    is_predicate = head.tag in ("VERB", "ADJ") and head.source not in ("compound", "nmod", "obj", "nsubj")
    return is_predicate and not any(child.word in DE for child in node.children)


def _is_adverbial(clause: Node) -> bool:
    """Whether a clause before its head is a phrase that modifies it, rather than the first of a chain."""
    for marker in clause.sourced("mark", "case", "mark:adv", "acl"):
        if marker.word in (LOCALISERS | {"地"} if marker.index > clause.index else COVERBS - {"因"}):
            return True
    if clause.word in ("为", "為") and _ends_with_comma(clause):  # a copula, unless it introduces a purpose
        return not clause.before(clause.index) and not clause.sourced("obj")
    if clause.word in COVERBS and not clause.sourced("cop"):
        return True
    return clause.tag != "VERB" and not clause.sourced("nsubj", "cop", "punct")


def _label_after(node: Node, head: Node, nodes: list[Node]) -> str:
    """The label of a word that follows its head."""
    relation = node.source.partition(":")[0]
    if node.word in _TRAILERS and not node.sourced("nsubj", "obj"):
        return "RAD"
    match relation:
        case "aux" | "discourse" | "cc" | "vocative":
            return "RAD" if relation != "vocative" else "COO"
        case "mark" | "case":
            return FINAL if node.word in LOCALISERS - {"来", "來", "起"} or head.tag in _NOMINAL else "CMP"
        case "acl" if node.tag == "VERB":
            return "COO"
        case "clf" | "flat" | "acl" | "nmod" | "nummod" | "det" | "amod":
            return FINAL if head.tag != "VERB" or node.word in LOCALISERS else "CMP"
        case "appos":
            return "COO" if is_bracketed(node, nodes) else FINAL
        case "obj" | "nsubj" | "csubj" | "ccomp":
            return "VOB"
        case "iobj":
            return "IOB"
        case "xcomp":
            return _open_complement_label(node, head)
        case "obl":
            has_preposition = any(marker.index < node.index for marker in node.sourced("case") if marker.tag != "PART")
            return "CMP" if has_preposition or head.sourced("obj") else "VOB"
        case "compound":
            return "VOB" if node.source == "compound:vo" else "CMP"
        case "advmod" | "cop":
            return "CMP"
    return "COO"


def _open_complement_label(node: Node, head: Node) -> str:
    if any(child.word == "得" for child in head.children):
        return "CMP"
    has_object = any(child.index < node.index for child in head.sourced("obj"))
    if has_object and head.word in EXISTENTIALS:
        head.sourced("obj")[0].label = "DBL"
        return "VOB"
    is_serial = has_object or head.word in ("去", "来", "來") or node.sourced("mark")
    return "COO" if is_serial and head.word not in PIVOT_VERBS else "VOB"


def _demote_coverb(node: Node) -> None:
    """Make a preposition of a verb such as 在 or 由, which GSD may even put above the main verb."""
    if node.word not in COVERBS or node.tag != "VERB":
        return
    objects = node.labelled("VOB")
    if node.word in ("由", "以", "经由", "經由") and objects and objects[-1].source in ("ccomp", "xcomp"):
        verb = objects[-1]
        agents = objects[:-1] or verb.labelled("SBV", "FOB")
        if agents:
            if node.label == "ADV" and not any(child.word in LOCALISERS for child in node.children):
                node.label = "COO"
            verb.replace_head("ADV")
            verb.adopt(node.children)
            agents[0].attach(node, "POB")
    elif node.label == "ADV" and node.head and objects:
        node.head.adopt(node.before(node.index))


def _demote_plural_suffix(node: Node) -> None:
    if node.word in ("们", "們") and (nouns := node.before(node.index)) and nouns[-1].label == "ATT":
        nouns[-1].replace_head("RAD")
        nouns[-1].adopt(node.children)


def _raise_second_verb(node: Node) -> None:
    """In 有 人 赞成, UD makes the last verb modify the noun. In LTP it follows on from the first verb."""
    noun = node.head
    if node.source == "acl" and node.label == "COO" and noun and noun.head and noun.label == "VOB":
        if noun.head.word in EXISTENTIALS:
            noun.label, node.label = "DBL", "VOB"
        node.attach(noun.head)


def _give_object_to_linking_verb(node: Node) -> None:
    """In 改名 为 X, X is the object of 为."""
    if node.label == "CMP" and node.head and node.word in ("为", "為", "成", "作", "做"):
        node.adopt([child for child in node.head.after(node.index) if child.label == "VOB"][:1])
