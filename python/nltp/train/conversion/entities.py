"""From each corpus's entity types to LTP's, and to the `detailed` scheme's Title, Product and Work.

Where a corpus's type is wider than ours or its spans run differently, the result is a choice of labels.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..sentence import OUTSIDE, Sentence, Span, choices, either

_NAMES = {"PER": "Nh", "LOC": "Ns", "GPE": "Ns", "ORG": "Ni"}
_DETAILED = {"Title", "Product", "Work"}
_UNNAMED_ORGANISATION = re.compile(r"[本该我贵总分子母]?(公司|集团|银行|单位|企业)|上市公司|博彩公司|警方")
_COMPETITION = re.compile(r".*[杯赛超甲乙冠]")
_ENCLOSED = re.compile(r"([《“\"]*)(.*?)([》”\"]*)", re.DOTALL)


def ltp_entities(sentence: Sentence) -> Sentence:
    """Renames PER, LOC, GPE and ORG, drops mentions that are not names (`PER.NOM`), and keeps other labels."""
    return replace(
        sentence,
        entities=[
            span._replace(label=_NAMES.get(span.label.removesuffix(".NAM"), span.label))
            for span in sentence.entities or []
            if not span.label.endswith(".NOM")
        ],
    )


def names_only(sentence: Sentence) -> Sentence:
    """Titles, products and works become text that is known to be no entity."""
    entities = [
        span._replace(label=either(*(OUTSIDE if label in _DETAILED else label for label in choices(span.label))))
        for span in sentence.entities or []
    ]
    return replace(sentence, entities=entities)


def cmner_entities(sentence: Sentence) -> Sentence:
    """MISC holds events and prizes as well, but with Latin letters and a digit it is a product's model."""

    def label_of(label: str, text: str) -> str:
        is_model = re.search("[A-Za-z]", text) and re.search(r"\D\d", text)
        return _NAMES.get(label) or ("Product" if is_model else either("Product", "Work", OUTSIDE))

    return _relabelled(sentence, label_of)


def cluener_entities(sentence: Sentence) -> Sentence:
    def label_of(label: str, text: str) -> str:
        if label in ("book", "movie", "game"):
            return "Work"
        if label == "position":
            return "Title"
        if label == "name":
            return either("Nh", OUTSIDE) if re.search("[（）()]", text) else "Nh"
        if label == "address" or label == "scene" and len(text) > 5:  # several levels are one span there
            return either("Ns", "Ni", OUTSIDE)
        if label == "scene":
            return "Ns"
        if label == "organization" and _COMPETITION.fullmatch(text) or label == "government" and len(text) < 3:
            return either("Ni", OUTSIDE)
        return _organisation(text)

    return _relabelled(sentence, label_of)


def resume_entities(sentence: Sentence) -> Sentence:
    """Its titles take in the department, and its organisations the branch, so only the plain ones are sure."""

    def label_of(label: str, text: str) -> str:
        if label == "NAME":
            return "Nh"
        if label == "TITLE":
            return "Title" if len(text) <= 4 and "党员" not in text else either("Title", "Ni", OUTSIDE)
        if label == "ORG":
            is_plain = text.endswith(("公司", "大学", "银行", "集团", "厂", "所"))
            return _organisation(text) if is_plain else either("Ni", "Ns", OUTSIDE)
        return either("Ns", OUTSIDE) if label in ("LOC", "CONT") else OUTSIDE

    return _relabelled(sentence, label_of)


def _organisation(text: str) -> str:
    return OUTSIDE if _UNNAMED_ORGANISATION.fullmatch(text) else "Ni"


def _relabelled(sentence: Sentence, label_of: Callable[[str, str], str]) -> Sentence:
    """Each entity becomes one word, with the quotes and title marks at its ends left outside."""
    pieces: list[tuple[str, str | None]] = []
    for text, label in _stretches(sentence):
        enclosed = _ENCLOSED.fullmatch(text)
        if label is None or enclosed is None:
            pieces.append((text, None))
        else:
            opening, name, closing = enclosed.groups()
            pieces += [(opening, OUTSIDE), (name, label_of(label, name)), (closing, OUTSIDE)]
    pieces = [piece for piece in pieces if piece[0]]
    return Sentence(
        [text for text, _ in pieces],
        entities=[Span(index, index + 1, label) for index, (_, label) in enumerate(pieces) if label],
    )


def _stretches(sentence: Sentence) -> Iterator[tuple[str, str | None]]:
    at = 0
    for start, end, label in sentence.entities or []:
        yield from ((word, None) for word in sentence.words[at:start])
        yield "".join(sentence.words[start:end]), label
        at = end
    yield from ((word, None) for word in sentence.words[at:])
