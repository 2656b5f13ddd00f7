"""The heads. Their exported methods are what the core calls, with indices on the CPU.

`rows` picks a head's items from the encoder's output: every unit, or the root and each word's first unit.
`groups` is a flat tensor of count and length pairs that describes `rows`.
"""

import torch
from torch import Tensor, nn

from ..recipe import HeadShape
from .blocks import Packer, sentence_squares
from .layers import Dense, DistanceBias, FeedForward
from .operations import Groups, attend_within, multiply_pairs, normalize, pick, split_groups


def listed(groups: Tensor) -> Groups:
    pairs: list[list[int]] = groups.view(-1, 2).tolist()
    return pairs


class Tagger(nn.Module):
    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.output = Dense(width, labels, gain=0.1)

    @torch.jit.export
    def tags(self, hidden: Tensor, rows: Tensor, groups: Tensor) -> Tensor:
        """[rows, labels]"""
        return self.output.forward(pick(hidden, rows))


class EntityTagger(nn.Module):
    """TENER's Adapted Transformer (Yan et al. 2019): unscaled attention that knows direction and distance."""

    sinusoids: Tensor

    def __init__(self, width: int, labels: int, shape: HeadShape, longest: int) -> None:
        super().__init__()
        inner, self.heads = shape.entity_width, shape.entity_attention_heads
        half = inner // self.heads // 2
        angles = torch.outer(10000 ** -(torch.arange(half) / half), torch.arange(-longest, longest + 1))
        self.register_buffer("sinusoids", torch.cat([angles.sin(), angles.cos()]))  # [head width, offsets]
        self.narrow = Dense(width, inner)
        self.queries_and_values = Dense(inner, 2 * inner, gain=0.1)  # keys are not projected
        self.distance_query = nn.Parameter(torch.zeros(self.heads, 1, 2 * half))
        self.feed_forward = FeedForward(inner, 2 * inner, "relu")
        self.output = Dense(inner, labels, gain=0.1)
        self.packer = Packer(longest)

    @torch.jit.export
    def tags(self, hidden: Tensor, rows: Tensor, groups: Tensor) -> Tensor:
        """[rows, labels]"""
        x = self.narrow.forward(pick(hidden, rows))
        if not self.packer.packs:
            return self.score(x, listed(groups), None)
        blocks = self.packer.forward(listed(groups), x.size(0), x.device)
        return self.score(x.index_select(0, blocks.rows), blocks.groups, blocks.mask).index_select(0, blocks.places)

    def score(self, x: Tensor, runs: Groups, mask: Tensor | None) -> Tensor:
        queries, values = self.queries_and_values.forward(x).chunk(2, 1)
        mixed = attend_within(queries, x, values, runs, self.heads, None, self.sinusoids, self.distance_query, mask)
        x = normalize(mixed + x)
        return self.output.forward(normalize(self.feed_forward.forward(x, x)))


class PairLabeler(nn.Module):
    """A biaffine classifier in factorised form, whose affine terms depend on the distance between the two words."""

    def __init__(self, width: int, labels: int, inner: int, longest: int) -> None:
        super().__init__()
        self.sides = Dense(width, 2 * inner, "relu")
        self.first_shift, self.second_shift = DistanceBias(inner, longest), DistanceBias(inner, longest)
        self.output = Dense(inner, labels, gain=0.1)

    def forward(self, words: Tensor, first: Tensor, second: Tensor) -> Tensor:
        sides = self.sides.forward(words)
        first, second = first.to(words.device, non_blocking=True), second.to(words.device, non_blocking=True)
        if self.training or words.is_cuda or first.size(0) <= 512:
            return self.score(sides, first, second)
        # Roles pair every predicate with every word. In slices they stay in the CPU's cache and take little memory.
        starts = list(range(0, first.size(0), 512))
        return torch.cat([self.score(sides, first[at : at + 512], second[at : at + 512]) for at in starts])

    def score(self, sides: Tensor, first: Tensor, second: Tensor) -> Tensor:
        bands, left, right = self.first_shift.band_of_offset, self.first_shift.weight, self.second_shift.weight
        return self.output.forward(multiply_pairs(sides, first, second, bands, left, right))


class Parser(nn.Module):
    """Biaffine arcs and labels (Dozat and Manning 2017), for trees and for graphs."""

    def __init__(self, width: int, labels: int, shape: HeadShape, longest: int) -> None:
        super().__init__()
        self.as_dependent = FeedForward(width, shape.arc_width, "relu")
        self.as_dependent.down = Dense(shape.arc_width, shape.arc_width, gain=0.1)  # the biaffine form
        self.as_head = Dense(width, shape.arc_width, "relu")
        self.distance = DistanceBias(1, longest)
        self.labeler = PairLabeler(width, labels, shape.label_width, longest)
        self.scale = 2 * shape.arc_width**-0.5
        self.packer = Packer(longest)

    @torch.jit.export
    def arcs(self, hidden: Tensor, rows: Tensor, groups: Tensor) -> Tensor:
        """Each sentence's [dependent, head] matrix, flattened, one after another."""
        runs = listed(groups)
        if not self.packer.packs:
            return self.score(pick(hidden, rows), runs)
        blocks = self.packer.forward(runs, rows.size(0), hidden.device)
        words = pick(hidden, rows.to(hidden.device, non_blocking=True)[blocks.rows])
        return sentence_squares(self.score(words, blocks.groups), blocks, runs)

    def score(self, words: Tensor, runs: Groups) -> Tensor:
        dependents = split_groups(self.as_dependent.forward(words), runs)
        heads = split_groups(self.as_head.forward(words), runs)
        scores: list[Tensor] = []
        for index, group in enumerate(runs):
            size = [group[0], group[1], -1]
            left, right = dependents[index].view(size), heads[index].view(size).transpose(1, 2)
            scores.append(torch.bmm(left, right).mul_(self.scale).add_(self.distance.forward(group[1])).flatten())
        return torch.cat(scores)

    @torch.jit.export
    def labels(self, hidden: Tensor, rows: Tensor, dependents: Tensor, heads: Tensor) -> Tensor:
        """[pairs, labels], for pairs of indices into `rows`."""
        return self.labeler.forward(pick(hidden, rows), dependents, heads)


class RoleLabeler(Tagger):
    """`tags` scores each word as a predicate, `labels` each (predicate, word) pair, and a CRF joins those up."""

    def __init__(self, width: int, labels: int, shape: HeadShape, longest: int) -> None:
        super().__init__(width, 1)
        self.labeler = PairLabeler(width, labels, shape.label_width, longest)
        self.crf = nn.Parameter(torch.zeros(labels, labels))

    @torch.jit.export
    def labels(self, hidden: Tensor, rows: Tensor, predicates: Tensor, words: Tensor) -> Tensor:
        """[pairs, labels], for pairs of indices into `rows`."""
        return self.labeler.forward(pick(hidden, rows), predicates, words)

    @torch.jit.export
    def transitions(self) -> Tensor:
        """[from, to]"""
        return self.crf
