"""Hangs punctuation on a finished, projective tree of words as LTP does, keeping it projective."""

from .nodes import Node

_PAIRS = dict(zip("“‘「『《〈（(【[", "”’」』》〉）)】]", strict=True)) | {'"': '"'}


def attach_punctuation(nodes: list[Node], words: list[Node]) -> None:
    root = next(word for word in words if word.head is None)
    enclosures = _enclosures(nodes)
    heads = {}
    for mark in nodes:
        if mark.label != "WP":
            continue
        left = next((word for word in reversed(words) if word.index < mark.index), None)
        right = next((word for word in words if word.index > mark.index), None)
        around = [(start, end) for start, end in enclosures if start <= mark.index <= end]
        if around and (mark.index in around[0] or not right or right.index > around[0][1]):
            inside = [word for word in words if around[0][0] < word.index < around[0][1]]
            heads[mark] = min(reversed(inside), key=lambda word: len(list(word.ancestors())), default=left or root)
        elif right and (mark.word in _PAIRS or mark.word == "、") and left:
            heads[mark] = _phrase_starting_at(right)
        else:
            heads[mark] = _phrase_ending_at(left) if left and right else root
    for mark, head in heads.items():
        mark.attach(head)


def _enclosures(nodes: list[Node]) -> list[tuple[int, int]]:
    """Matched quotation marks and brackets, inner ones first."""
    opened: list[Node] = []
    pairs = []
    for node in nodes:
        if opened and node.word == _PAIRS[opened[-1].word]:
            pairs.append((opened.pop().index, node.index))
        elif node.word in _PAIRS:
            opened.append(node)
    return pairs


def _phrase_starting_at(word: Node) -> Node:
    start = word.index
    while word.head and word.head.start == start:
        word = word.head
    return word


def _phrase_ending_at(word: Node) -> Node:
    end = word.index + 1
    while word.head and word.head.end == end:
        word = word.head
    if word.head is None or word.precedes_head:
        return word
    return word.head  # whose phrase goes on, so that a mark between clauses is on the first
