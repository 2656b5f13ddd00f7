"""A dependency tree that can be rewritten in place, and the moves that rewrite it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field


@dataclass(eq=False, slots=True)
class Node:
    """A word. `source` is the treebank's label for its arc, and `label` is what it has become."""

    index: int
    word: str
    tag: str
    source: str
    label: str = ""
    head: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)  # in word order

    @property
    def precedes_head(self) -> bool:
        return self.head is not None and self.index < self.head.index

    def attach(self, head: "Node | None", label: str | None = None) -> None:
        if self.head:
            self.head.children.remove(self)
        if head:
            head.children.append(self)
            head.children.sort(key=lambda child: child.index)
        self.head = head
        self.label = label or self.label

    def replace_head(self, label: str) -> "Node":
        """Take the head's place and label. The old head, which is returned, becomes a dependent with `label`."""
        old = self.head
        assert old is not None
        self.attach(old.head, old.label)
        old.attach(self, label)
        return old

    def adopt(self, nodes: Iterable["Node"]) -> None:
        for node in list(nodes):
            node.attach(self)

    def labelled(self, *labels: str) -> list["Node"]:
        return [child for child in self.children if child.label in labels]

    def sourced(self, *sources: str) -> list["Node"]:
        return [child for child in self.children if child.source in sources]

    def before(self, index: int) -> list["Node"]:
        return [child for child in self.children if child.index < index]

    def after(self, index: int) -> list["Node"]:
        return [child for child in self.children if child.index > index]

    def ancestors(self) -> Iterator["Node"]:
        node = self.head
        while node:
            yield node
            node = node.head

    def subtree(self) -> list["Node"]:
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children)
        return nodes

    @property
    def start(self) -> int:
        return min(node.index for node in self.subtree())

    @property
    def end(self) -> int:
        return max(node.index for node in self.subtree()) + 1


def link(nodes: list[Node], heads: list[int | None]) -> bool:
    """Give each node its head, and say whether they make one tree."""
    for node, head in zip(nodes, heads, strict=True):
        node.attach(None if head is None else nodes[head])
    roots = [node for node in nodes if node.head is None]
    return len(roots) == 1 and len(roots[0].subtree()) == len(nodes)


def lift_crossing_arcs(nodes: list[Node]) -> int:
    """Reattach dependents to their grandparents, shortest arc first, until the tree is projective. Counts lifts."""
    lifts = 0
    while crossing := [(node, node.head) for node in nodes if node.head and _spans_stranger(node, node.head, nodes)]:
        node, head = min(crossing, key=lambda arc: abs(arc[0].index - arc[1].index))
        node.attach(head.head)
        lifts += 1
    return lifts


def _spans_stranger(node: Node, head: Node, nodes: list[Node]) -> bool:
    low, high = sorted((node.index, head.index))
    return any(low < other.index < high and head not in other.ancestors() for other in nodes)
