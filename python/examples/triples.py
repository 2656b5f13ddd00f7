"""Subject-verb-object triples from the `ltp` scheme's trees: python triples.py TEXT..."""

import sys
from collections.abc import Iterator
from typing import NamedTuple

from nltp import LTP, Document, Word

NEGATIONS = {
    "不",
    "没",
    "没有",
    "未",
    "并未",
    "从未",
    "尚未",
    "从不",
    "别",
    "不要",
    "不会",
    "不能",
    "无法",
    "沒",
    "沒有",
}


class Triple(NamedTuple):
    subject: str | None
    verb: str
    object: str
    negated: bool


def children(word: Word, *relations: str) -> list[Word]:
    return [child for child in word.children if child.deprel in relations]


def markers(verb: Word, *texts: str) -> list[Word]:
    return [child for child in children(verb, "ADV") if child.text in texts]


def topics(verb: Word) -> list[Word]:
    """What stands as the verb's subject, whether it acts or is acted on. A verb with none shares its head's."""
    own = (children(verb, "FOB") if markers(verb, "被") else []) or children(verb, "SBV")
    if own or verb.head is None or verb.deprel not in ("COO", "VOB"):
        return own
    pivots = children(verb.head, "DBL") if verb.deprel == "VOB" else []  # in 请李明去杭州, 李明 is who goes
    return pivots or topics(verb.head)


def is_negated(verb: Word) -> bool:
    """不 and 没 may hang on the verb, on its 把 or 被, or on a verb like 想 that governs it."""
    hosts = [verb, *markers(verb, "把", "将", "被")]
    count = sum(len(markers(host, *NEGATIONS)) for host in hosts)
    if verb.head is not None and verb.deprel == "VOB" and not children(verb, "SBV"):
        count += is_negated(verb.head)
    return count % 2 == 1


def phrases(words: list[Word]) -> Iterator[str]:
    """Each word with its modifiers, and then each word that is coordinated with it."""
    for word in words:
        first = min([word, *(child.subtree[0] for child in children(word, "ATT"))], key=lambda other: other.start)
        sentence = word.sentence
        yield sentence.text[first.start - sentence.start : word.end - sentence.start]
        yield from phrases(children(word, "COO"))


def triples(document: Document) -> Iterator[Triple]:
    for verb in (word for word in document.words if word.pos == "v"):
        if passive := markers(verb, "被"):
            objects = topics(verb)
            subjects = children(passive[0], "POB") or [word for word in children(verb, "SBV") if word not in objects]
        else:
            fronted = [noun for marker in markers(verb, "把", "将") for noun in children(marker, "POB")]
            subjects, objects = topics(verb), fronted or children(verb, "VOB", "FOB", "DBL")
        named: list[str | None] = [*phrases(subjects)]
        for subject in named or [None]:
            for thing in phrases([word for word in objects if word.pos != "v"]):  # a clause gives its own triples
                yield Triple(subject, verb.text, thing, is_negated(verb))


if __name__ == "__main__":
    for document in LTP().stream(sys.argv[1:], tasks=["pos", "dep"]):
        for triple in triples(document):
            print(triple.subject or "?", "¬" * triple.negated + triple.verb, triple.object, sep="\t")
