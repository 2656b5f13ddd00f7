"""Labels that are kept apart from their text, which is found again by its hash. `models/data` describes the format."""

import hashlib
import re
from collections.abc import Iterator
from itertools import accumulate, combinations, pairwise
from pathlib import Path

from .lines import at_line, checked_edge, checked_frame, rows
from .sentence import Edge, Frame, Sentence, Span

_SOURCE = re.compile(r"#\s*source\s*=\s*(.+)")


def read_standoff(path: Path) -> Iterator[Sentence]:
    paragraphs: dict[str, str] = {}
    for number, text in rows(path):
        with at_line(path, number):
            if source := _SOURCE.fullmatch(text):
                squeezed = (re.sub(r"\s", "", line) for _, line in rows(path.parent / source[1]))
                paragraphs = {hashlib.sha256(line.encode()).hexdigest()[:16]: line for line in squeezed}
            sentence = _sentence(text, paragraphs) if text and not text.startswith("#") else None
        if sentence:
            yield sentence


def _sentence(record: str, paragraphs: dict[str, str]) -> Sentence:
    if len(parts := record.split("|")) != 4:
        raise ValueError("expected `HASH START | words | frames | entities`")
    (key, start), table = parts[0].split(), [word.split("/") for word in parts[1].split()]
    if key not in paragraphs:
        raise ValueError(f"the source has no paragraph with the hash {key}")
    lengths, tags, heads, relations = zip(*table, strict=True)
    ends = list(accumulate(map(int, lengths), initial=int(start)))
    if ends[0] < 0 or ends[-1] > len(paragraphs[key]) or any(a >= b for a, b in pairwise(ends)):
        raise ValueError(f"the words do not fit in the paragraph's {len(paragraphs[key])} characters")
    size = len(table)
    tree = [checked_edge(index, *arc, size) for index, arc in enumerate(zip(heads, relations, strict=True))]
    _check_projective(tree)
    frames = [_frame(frame.split(), size) for frame in parts[2].split(";") if frame.strip()]
    entities = [_span(entity) for entity in parts[3].split()]
    _check_disjoint(entities, size)
    words = [paragraphs[key][a:b] for a, b in pairwise(ends)]
    return Sentence(words, list(tags), entities=entities, tree=tree, frames=frames)


def _span(item: str) -> Span:
    label, start, end = re.split("[=:]", item)
    return Span(int(start), int(end), label)


def _frame(items: list[str], size: int) -> Frame:
    frame = checked_frame(int(items[0]), [_span(item) for item in items[1:]], size)
    _check_disjoint([*frame.arguments, Span(frame.predicate, frame.predicate + 1, "")], size)
    numbered = [span.label for span in frame.arguments if span.label[1:].isdecimal()]
    if len(set(numbered)) < len(numbered):
        raise ValueError(f"the predicate {frame.predicate} has a numbered role twice")
    return frame


def _check_disjoint(spans: list[Span], size: int) -> None:
    bounds = [0, *(bound for span in sorted(spans) for bound in span[:2]), size]
    if bounds != sorted(bounds) or any(span.start == span.end for span in spans):
        raise ValueError(f"spans overlap, are empty, or lie outside the sentence's {size} words")


def _check_projective(tree: list[Edge]) -> None:
    if sum(edge.head is None for edge in tree) != 1:
        raise ValueError("the tree does not have one root")
    for edge in tree:
        head = edge.head
        for _ in tree:
            head = None if head is None else tree[head].head
        if head is not None:
            raise ValueError(f"the tree has a cycle above word {edge.dependent + 1}")
    arcs = sorted(sorted((edge.dependent, -1 if edge.head is None else edge.head)) for edge in tree)
    if any(a < c < b < d for (a, b), (c, d) in combinations(arcs, 2)):
        raise ValueError("the tree has arcs that cross")
