"""LTP's trees from SemEval-2016 semantic graphs and their Penn Chinese Treebank tags, by rule."""

from dataclasses import replace

from ..sentence import Edge, Sentence
from .lexicon import CONJUNCTIONS, COVERBS, DE, PASSIVE_MARKERS, PIVOT_VERBS, word_set
from .nodes import Node, link
from .trees import FINAL, GOVERNOR, PREPOSITION, finish, gather_measure_phrase, is_bracketed

VERB_TAGS = word_set("VV VA VC VE")
SUBJECT_ROLES = word_set("Agt Aft Exp Poss")
OBJECT_ROLES = word_set("Pat Cont Prod Belg")
_LIGHT_VERBS = word_set("进行 予以 加以 给予 作 做 受到 得到 有")
_VERBAL_MEASURES = word_set("次 下 遍 趟 回 番 阵 眼 声 顿 场")
_PARTICLE_TAGS = word_set("DEC DEG DEV DER AS SP ETC")


def ltp_tree_from_graph(sentence: Sentence) -> Sentence | None:
    """The sentence with a tree in LTP's relations, or None."""
    nodes = backbone(sentence)
    if nodes is None:
        return None
    for node in nodes:
        node.label = "WP" if node.tag == "PU" else "HED"
    for node in nodes:
        if node.head and node.label != "WP":
            node.label = _label_before(node, node.head) if node.precedes_head else _label_after(node, node.head, nodes)
    for node in nodes:
        _demote_nominalising_de(node)
        _mark_pivot(node, sentence.graph or [])
        if node.tag == "M" and node.label == "ATT":
            gather_measure_phrase(node)
    tree = finish(nodes)
    return replace(sentence, tree=tree) if tree else None


def backbone(sentence: Sentence) -> list[Node] | None:
    """The graph as a tree: of a word's heads, the one in whose phrase it stands."""
    if sentence.graph is None or sentence.tags is None:
        return None
    chosen = {edge.dependent: edge for edge in sorted(sentence.graph, key=_remoteness, reverse=True)}
    if len(chosen) != len(sentence.words):
        return None
    nodes = [Node(i, word, sentence.tags[i], chosen[i].label) for i, word in enumerate(sentence.words)]
    if not link(nodes, [chosen[node.index].head for node in nodes]):
        return None
    for node in nodes:
        # In 你 比 他 高, the graph hangs 他 on 你, though it is no part of that phrase.
        noun = node.head
        is_phrase = node.source == "Comp" or (has_preposition(node) and node.source[0] != "e")
        if is_phrase and noun and noun.head and noun.index < node.index < noun.head.index and not is_predicate(noun):
            node.attach(noun.head)
    return nodes


def _remoteness(edge: Edge) -> tuple[bool, bool, int]:
    """A word is the object of a verb before it sooner than the subject of one after. Coreference comes last."""
    if edge.head is None:
        return False, False, 0
    return edge.label == "eEqu", edge.head > edge.dependent, abs(edge.head - edge.dependent)


def is_predicate(node: Node) -> bool:
    """Whether a word heads a clause. The tags alone miss many verbs."""
    if node.tag in VERB_TAGS:
        return True
    if any(child.word in PASSIVE_MARKERS for agent in [node, *node.sourced("Agt")] for child in _prepositions(agent)):
        return node.source != "Agt" and bool(node.sourced("Agt", *OBJECT_ROLES))
    return (node.source == "Root" or node.source[0] in "der") and any(
        not has_de(child) and not has_preposition(child) and child.precedes_head == (child.source in SUBJECT_ROLES)
        for child in node.sourced("Agt", "Aft", "Exp", *OBJECT_ROLES)
    )


def has_de(node: Node) -> bool:
    """Whether 的 joins a phrase to the head after it."""
    return node.head is not None and any(
        child.word in DE and child.source == "mAux" and child.index < node.head.index
        for child in node.after(node.index)
    )


def has_preposition(node: Node) -> bool:
    return any(child.tag != "SB" or not _heads_clause(node) for child in _prepositions(node))


def _prepositions(node: Node) -> list[Node]:
    return [child for child in node.sourced("mPrep") if child.precedes_head]


def _heads_clause(node: Node) -> bool:
    return node.tag in VERB_TAGS or node.source == "Root" or node.source[0] in "der"


def _label_before(node: Node, head: Node) -> str:
    """The label of a word that precedes its head."""
    role = node.source.removeprefix("d")
    if role.startswith("m"):
        return _marker_label(node, head)
    if role == "eEqu" and not is_predicate(node):
        return "ATT"
    if role.startswith("e"):
        return "ADV" if has_preposition(node) and is_predicate(head) and role != "eCoo" else "COO"
    if role.startswith("r") or (has_de(node) and role not in ("Mann", "Exp")):
        return "ATT"
    if not is_predicate(head) or (role in ("Quan", "Qp", "Nmod") and head.tag not in VERB_TAGS):
        is_clause = head.source == "Root" or head.source.startswith("e")
        return "ADV" if is_clause and role in ("Time", "Mann") else "ATT"
    if has_preposition(node):
        return "ADV"
    if role in SUBJECT_ROLES or (role == "Loc" and head.tag == "VE" and not head.sourced("Poss")):
        return "SBV"
    if node.source in ("dMann", "dTime") and _is_serial_verb(node):
        return "COO"
    if role in OBJECT_ROLES or role in ("Datv", "Clas"):
        return "FOB"
    return "ATT" if role in ("Nmod", "Host") else "ADV"


def _is_serial_verb(node: Node) -> bool:
    """Whether a clause of manner or time is a bare verb phrase, as in 坐 火车 去."""
    is_marked = any(child.tag in ("LC", "DEV") or child.word == "时候" for child in node.children)
    return node.tag == "VV" and node.word not in COVERBS and not is_marked


def _marker_label(node: Node, head: Node) -> str:
    if node.word == "所":
        return "LAD"
    if node.source == "mPrep":
        on_main_verb = head.source == "Root" or (head.source[0] in "er" and is_predicate(head) and node.word != "为了")
        return "ADV" if node.word == "被" and _heads_clause(head) or on_main_verb else PREPOSITION
    if node.source == "mConj":
        return "LAD" if node.word in CONJUNCTIONS else "ADV"
    if node.word == "是" and node.source == "mMod" and (is_predicate(head) or not head.precedes_head):
        return GOVERNOR
    if node.word in _LIGHT_VERBS and node.source == "mVain":
        return GOVERNOR
    return "ADV" if is_predicate(head) or node.tag in ("AD", "VV", "CS", "IJ") else "ATT"


def _label_after(node: Node, head: Node, nodes: list[Node]) -> str:
    """The label of a word that follows its head."""
    role = node.source.removeprefix("d")
    if role.startswith("m"):
        return _trailing_marker_label(node, head)
    if role in ("eEqu", "Nmod") and not is_predicate(head):
        return "COO" if is_bracketed(node, nodes) else FINAL
    if [child.word for child in head.before(node.index)[-1:]] == ["得"] and role not in OBJECT_ROLES:
        return "CMP"
    if role.startswith("e"):
        return "COO"
    if not is_predicate(head):
        return "COO" if is_bracketed(node, nodes) else FINAL
    if head.tag == "VC":
        return "VOB"
    if has_preposition(node) or role in ("TDur", "Freq", "Mann", "Desc") or node.word == "一下":
        return "CMP"
    if role == "Qp":
        return "CMP" if node.word in _VERBAL_MEASURES else "VOB"
    return "CMP" if node.source == "Cons" and node.tag in VERB_TAGS else "VOB"


def _trailing_marker_label(node: Node, head: Node) -> str:
    if node.tag in _PARTICLE_TAGS or node.source in ("mAux", "mMaj") or node.word == "的话":
        return "RAD"
    if node.tag == "LC" or (node.source in ("mTime", "mRang") and node.tag in ("NN", "NT")):
        return FINAL
    if node.source == "mSepa" or (node.source == "mTone" and node.tag in ("PN", "DT")):
        return "VOB"
    return "CMP" if is_predicate(head) and node.source != "mTone" else "RAD"


def _demote_nominalising_de(node: Node) -> None:
    """In 画 的 是 灯, the graph makes 的 the subject. LTP hangs it on the verb."""
    if node.word == "的" and (modifiers := [child for child in node.before(node.index) if child.label != "WP"]):
        modifiers[-1].replace_head("RAD")
        modifiers[-1].adopt(node.children)


def _mark_pivot(verb: Node, graph: list[Edge]) -> None:
    """In 叫 他 走 and 有 人 来, the object is also the subject of the next verb."""
    if verb.word not in PIVOT_VERBS and verb.tag != "VE":
        return
    for pivot in verb.labelled("VOB")[:1]:
        acts_in = {edge.head for edge in graph if edge.dependent == pivot.index}
        for second in [child for child in verb.after(pivot.index) if child.label in ("COO", "VOB", "WP")][:1]:
            if second.index in acts_in or (verb.word in PIVOT_VERBS and second.source in ("ePurp", "eResu", "dCont")):
                pivot.label, second.label = "DBL", "VOB"
