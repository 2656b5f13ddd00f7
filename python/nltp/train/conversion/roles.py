"""Predicates and arguments in the style of the Chinese PropBank, made by rule.

Adverbs and negation are adjuncts one by one, and modal verbs are in no span. 把, 被 and their synonyms stand outside
their arguments, and no span begins or ends with a comma or stop.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..sentence import Edge, Frame, Sentence, Span
from .adjuncts import adjunct_label
from .graph_trees import OBJECT_ROLES, SUBJECT_ROLES, VERB_TAGS, backbone, has_preposition, is_predicate
from .lexicon import DE, MODALS, PIVOT_VERBS, SUBORDINATORS, word_set
from .nodes import Node

_ADJUNCTS = {
    role: f"ARGM-{label}"
    for label, roles in {
        "TMP": "Time Tini Tfin TDur Trang",
        "LOC": "Loc Lthru",
        "DIR": "Lini Lfin Dir Orig",
        "MNR": "Tool Matl Accd",
        "PRP": "Reas Int eCau",
        "CND": "eSupp eCond",
        "EXT": "Nvar",
        "ADV": "eConc",
    }.items()
    for role in roles.split()
}
_ADVERBS = word_set("mMod mNeg mDegr mFreq mRang mTime mTone mConj")
_NOT_ADJUNCTS = SUBORDINATORS | word_set("以 来 所 是 请")
_VOICE_TAGS = word_set("BA LB SB")
_VOICE_MARKERS = word_set("把 将 被 让 叫")
_SEPARATORS = frozenset("，,。；;：:！!？?、") | {"……", "——"}
_BRACKETS = dict(zip("“‘「『《（", "”’」』》）", strict=True))


def frames_from_graph(sentence: Sentence) -> Sentence | None:
    """The sentence with frames read off its SemEval-2016 graph, which must have fine labels, or None."""
    nodes = backbone(sentence)
    if nodes is None or sentence.graph is None:
        return None
    frames = []
    for node in filter(_has_frame, nodes):
        if arguments := _disjoint(node.index, _arguments(node, nodes, sentence.graph)):
            frames.append(Frame(node.index, arguments))
    return replace(sentence, frames=frames)


def with_adjunct_labels(sentence: Sentence) -> Sentence | None:
    """The sentence with each `AM` named by rule from its words, less modal verbs, or None if it has no frames."""
    if sentence.frames is None:
        return None
    frames = []
    for predicate, arguments in sentence.frames:
        core = [span for span in arguments if span.label != "AM"]
        adjuncts = [
            Span(start, end, adjunct_label(sentence.words[start:end]))
            for start, end, label in arguments
            if label == "AM" and "".join(sentence.words[start:end]) not in MODALS
        ]
        frames.append(Frame(predicate, _disjoint(predicate, core + adjuncts)))
    return replace(sentence, frames=frames)


def _disjoint(predicate: int, spans: Iterable[Span]) -> list[Span]:
    """The spans in word order, less any that overlaps the predicate or an earlier one, or repeats its number."""
    taken, kept = {predicate}, list[Span]()
    for span in spans:
        is_repeated = span.label[1:].isdecimal() and any(span.label == other.label for other in kept)
        if span.start < span.end and not is_repeated and taken.isdisjoint(range(span.start, span.end)):
            taken.update(range(span.start, span.end))
            kept.append(span)
    return sorted(kept)


def _has_frame(node: Node) -> bool:
    if node.source.startswith("m") or node.source in ("Mann", "Cons") or node.tag in ("PU", "M", "CD"):
        return False
    return is_predicate(node)


def _arguments(verb: Node, nodes: list[Node], graph: list[Edge]) -> list[Span]:
    """Candidate arguments, the surest first."""
    edges = [(nodes[edge.dependent], edge.label) for edge in graph if edge.head == verb.index]
    spans: list[Span] = []
    for node, role in edges:
        if role in _ADVERBS:
            spans.extend(_adverbs(node, verb))
        elif label := _label(node, role.removeprefix("d"), verb, nodes):
            spans.append(Span(*_extent(node, verb, nodes), label))
    spans = _number_objects(_with_one_subject(spans, verb), verb)
    spans.extend(_modified_noun(verb, nodes, {span.label for span in spans}))
    if not any(span.label == "A0" for span in spans) and not _is_passive(verb):
        spans.extend(_shared_subject(verb, nodes, graph))
    return spans


def _with_one_subject(spans: list[Span], verb: Node) -> list[Span]:
    """Of several subjects, keep the nearest."""
    subjects = sorted((span for span in spans if span.label == "A0"), key=lambda span: abs(span.end - verb.index))
    return [span for span in spans if span not in subjects[1:]]


def _is_passive(verb: Node) -> bool:
    """Whether 被 or a bare patient precedes the verb."""
    return any(
        child.word == "被" or (child.source in OBJECT_ROLES and not has_preposition(child))
        for child in verb.before(verb.index)
    )


def _adverbs(node: Node, verb: Node) -> Iterator[Span]:
    if node.index < verb.index and node.word not in _NOT_ADJUNCTS and node.tag not in ("PU", "IJ"):
        for word in node.subtree():
            if word.tag != "PU" and word.source != "mAux" and word.word not in MODALS:
                label = adjunct_label([word.word])
                yield Span(word.index, word.index + 1, label if label[5:] in ("DIS", "TMP", "PRP") else "ARGM-ADV")


def _label(node: Node, role: str, verb: Node, nodes: list[Node]) -> str | None:
    follows = node.index > verb.index
    if role.startswith("e"):
        return _clause_label(node, role, verb)
    if role[0] in "mr":
        return "A1" if role == "mTone" and follows else None
    if role in SUBJECT_ROLES:
        return "A1" if follows and verb.tag == "VE" else "A0"
    if role in OBJECT_ROLES or role == "Clas" or (follows and verb.tag == "VC"):
        return "A1"
    if role == "Cons":
        return None if node.tag in VERB_TAGS else "A1"
    if role == "Loc" and verb.tag == "VE" and not follows and not verb.sourced("Poss"):
        return "A0"
    if follows and role not in ("TDur", "Time", "Freq", "Qp", "Nvar", "Mann", "Desc"):
        return "A2"
    if role == "Datv" and all(child.tag in _VOICE_TAGS for child in node.sourced("mPrep")):
        return "A2"
    if follows and role in ("Mann", "Desc"):
        return None
    if follows and role in ("Qp", "Freq"):
        return "ARGM-EXT"
    label = adjunct_label([word.word for word in nodes[slice(*_extent(node, verb, nodes))]])
    if role == "Mann":
        return "ARGM-ADV" if node.tag == "AD" and label == "ARGM-ADV" else "ARGM-MNR"
    return _ADJUNCTS.get(role, label)


def _clause_label(clause: Node, role: str, verb: Node) -> str | None:
    if clause.index < verb.index:
        return "ARGM-PRP" if role == "ePurp" else _ADJUNCTS.get(role)
    if verb.word in PIVOT_VERBS and verb.sourced("Datv", "Pat"):
        between = [child for child in verb.after(verb.index) if child.index < clause.index]
        return None if any(child.source[0] == "e" or child.word in _SEPARATORS for child in between) else "A2"
    conjunctions = {child.word for child in clause.sourced("mConj", "mPrep")}
    return "ARGM-PRP" if conjunctions & {"因为", "以", "以便", "以免", "为了"} else None


def _number_objects(spans: list[Span], verb: Node) -> list[Span]:
    """A recipient or goal is A2 beside an A1, and otherwise A1 itself. So is a pivot, whose clause is A2."""
    thirds = [span for span in spans if span.label == "A2"]
    seconds = [span for span in spans if span.label == "A1"]
    if verb.word in PIVOT_VERBS and len(objects := sorted(thirds + seconds)) == 2:
        changes = {objects[0]: "A1", objects[1]: "A2"}
    elif len(seconds) > 1:
        changes = {seconds[-1]: "A2"}
    else:
        changes = {thirds[0]: "A1"} if thirds and not seconds else {}
    return [span._replace(label=changes.get(span, span.label)) for span in spans]


def _modified_noun(verb: Node, nodes: list[Node], labels: set[str]) -> Iterator[Span]:
    """The noun after a relative clause or an adjective with 的, without what stands between as its determiner."""
    noun = verb.head
    if noun is None or not verb.precedes_head or noun.word in DE:
        return
    role = verb.source[1:]
    if verb.source == "Desc" and verb.tag == "VA" and any(child.word == "的" for child in verb.children):
        label = "A0"
    elif verb.source.startswith("r"):
        label = "A0" if role in SUBJECT_ROLES else _ADJUNCTS.get(role, "A1")
    else:
        return
    start = noun.index
    for child in reversed(noun.before(noun.index)):
        if child.index <= verb.index or child.end != start or child.tag in ("M", "CD", "DT", "PU"):
            break
        start = child.start
    if label not in labels:
        yield Span(start, noun.index + 1, label)


def _shared_subject(verb: Node, nodes: list[Node], graph: list[Edge]) -> Iterator[Span]:
    """The subject of the verb that a subjectless one is chained to or completes. Graphs often leave it implicit."""
    node = verb
    while node.head and (node.source.startswith("e") or node.source == "dCont") and node.source != "eResu":
        node = node.head
        if node.word in PIVOT_VERBS or node.tag == "VE":
            return
        for edge in graph:
            subject = nodes[edge.dependent]
            if edge.head == node.index and edge.label in SUBJECT_ROLES and subject.index < min(node.index, verb.index):
                if not has_preposition(subject):
                    yield Span(*_extent(subject, verb, nodes), "A0")
                return


def _extent(node: Node, verb: Node, nodes: list[Node]) -> tuple[int, int]:
    """The unbroken run of a word's subtree around it, on its side of the verb."""
    inside = {word.index for word in node.subtree()}
    if node in verb.ancestors():
        inside -= {word.index for word in verb.subtree()}
    inside |= {word.index for word in nodes if word.tag == "PU"}
    start, end = node.index, node.index + 1
    while start - 1 in inside:
        start -= 1
    while end in inside:
        end += 1
    while start < node.index and (_leads_in(nodes[start], node) or _is_loose(nodes[start], nodes[start:end])):
        start += 1
    while end - 1 > node.index and (
        _links_out(nodes[end - 1], node, verb) or _is_loose(nodes[end - 1], nodes[start:end])
    ):
        end -= 1
    return start, end


def _leads_in(word: Node, phrase: Node) -> bool:
    """Whether a word is the 把, 被 or emphatic 是 before a noun phrase."""
    is_voice = word.tag in _VOICE_TAGS or (word.word in _VOICE_MARKERS and word.source == "mPrep")
    is_marker = is_voice or (word.word == "是" and word.source == "mMod")
    return is_marker and word.head is phrase and not is_predicate(phrase)


def _links_out(word: Node, phrase: Node, verb: Node) -> bool:
    """Whether a word is a 的 that joins what precedes it to a head after it."""
    if word.word not in DE or word.source != "mAux":
        return False
    if verb.index < phrase.index:  # the 的 may close the verb's own relative clause
        return verb.head is not None and word.index < verb.head.index and verb.source[0] != "e"
    return not is_predicate(phrase) and phrase.head is not None and word.index < phrase.head.index


def _is_loose(mark: Node, span: list[Node]) -> bool:
    """Whether a word at a span's edge is punctuation other than one of a pair within the span."""
    if mark.tag != "PU":
        return False
    return not any(
        _BRACKETS.get(first.word) == second.word and first.index < second.index
        for other in span
        for first, second in ((mark, other), (other, mark))
    )
