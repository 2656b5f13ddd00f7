"""Brings a treebank's words closer to a segmenter's, so that a head trains on the words that it will be given."""

from itertools import accumulate, pairwise

from ..sentence import Edge, Frame, Sentence, Span


def recut(sentence: Sentence, words: list[str]) -> Sentence:
    """The sentence, without tags, with the nodes that one of `words` covers merged wherever its layers allow."""
    result = Sentence(
        sentence.words, entities=sentence.entities, tree=sentence.tree, graph=sentence.graph, frames=sentence.frames
    )
    for group in reversed(_groups(sentence.words, words)):  # from the right, so that the other groups stay put
        result = _merged(result, group) or result
    return result


def _groups(nodes: list[str], words: list[str]) -> list[range]:
    """The runs of several nodes that are exactly one word."""
    if "".join("".join(nodes).split()) != "".join("".join(words).split()):
        return []
    node_at = {offset: index for index, offset in enumerate(_offsets(nodes))}
    runs = (range(node_at[a], node_at[b]) for a, b in pairwise(_offsets(words)) if a in node_at and b in node_at)
    return [run for run in runs if len(run) > 1]


def _offsets(words: list[str]) -> list[int]:
    return [0, *accumulate(len("".join(word.split())) for word in words)]


def _merged(sentence: Sentence, group: range) -> Sentence | None:
    words, entities, tree, graph, frames = (
        sentence.words,
        sentence.entities,
        sentence.tree,
        sentence.graph,
        sentence.frames,
    )
    if (tree and not _is_one_piece(tree, group)) or (graph and not _is_one_piece(graph, group)):
        return None
    if any(_is_cut(span, group) for span in entities or []) or not _keeps_frames(frames or [], group):
        return None
    return Sentence(
        [*words[: group.start], "".join(words[group.start : group.stop]), *words[group.stop :]],
        entities=entities and [_moved_span(span, group) for span in entities],
        tree=tree and _moved_edges(_with_verb_objects(tree, group), group),
        graph=graph and _moved_edges(graph, group),
        frames=frames and [_moved_frame(frame, group) for frame in frames],
    )


def _is_one_piece(edges: list[Edge], group: range) -> bool:
    """Whether just one node has heads outside the group, and none inside. Merging then cannot close a cycle."""
    tops = {edge.dependent for edge in edges if edge.dependent in group and edge.head not in group}
    return len(tops) == 1 and not any(edge.dependent in tops and edge.head in group for edge in edges)


def _is_cut(span: Span, group: range) -> bool:
    return group.start < span.start < group.stop or group.start < span.end < group.stop


def _keeps_frames(frames: list[Frame], group: range) -> bool:
    if sum(frame.predicate in group for frame in frames) > 1:
        return False
    # An argument within the merged predicate, such as 不 in 不同, just disappears.
    return not any(_is_cut(span, group) for frame in frames for span in _outer_arguments(frame, group))


def _outer_arguments(frame: Frame, group: range) -> list[Span]:
    if frame.predicate not in group:
        return frame.arguments
    return [span for span in frame.arguments if span.start < group.start or span.end > group.stop]


def _with_verb_objects(tree: list[Edge], group: range) -> list[Edge]:
    """When a verb absorbs its preposition (位 于), the preposition's object becomes the verb's."""
    absorbed = {edge.dependent for edge in tree if edge.head in group and edge.label == "CMP"}.intersection(group)
    return [edge._replace(label="VOB") if edge.label == "POB" and edge.head in absorbed else edge for edge in tree]


def _moved(index: int, group: range) -> int:
    return min(index, group.start) if index < group.stop else index - len(group) + 1


def _moved_span(span: Span, group: range) -> Span:
    return Span(_moved(span.start, group), _moved(span.end - 1, group) + 1, span.label)


def _moved_frame(frame: Frame, group: range) -> Frame:
    return Frame(_moved(frame.predicate, group), [_moved_span(span, group) for span in _outer_arguments(frame, group)])


def _moved_edges(edges: list[Edge], group: range) -> list[Edge]:
    moved: dict[tuple[int, int | None], str] = {}
    for dependent, head, label in edges:
        if dependent not in group or head not in group:
            moved.setdefault((_moved(dependent, group), None if head is None else _moved(head, group)), label)
    return [Edge(dependent, head, label) for (dependent, head), label in moved.items()]
