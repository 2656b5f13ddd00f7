"""Operations on sentences that are packed end to end as rows, without padding, so that tensors are [rows, width].

`groups` says how: runs of `count` sentences of `length` rows each. In training, rows left over are filler that rounds
the row count up to a size for which a kernel is already compiled. No sentence's result depends on its neighbours.
"""

import torch
from torch import Tensor
from torch.nn import functional

Groups = list[list[int]]  # [count, length] pairs


def plus(y: Tensor, residual: Tensor | None) -> Tensor:
    return y if residual is None else residual + y


def pick(hidden: Tensor, rows: Tensor) -> Tensor:
    return hidden.index_select(0, rows.to(hidden.device, non_blocking=True))


def normalize(x: Tensor) -> Tensor:
    """RMS normalisation without weights, which the next layer can absorb. Several times faster than LayerNorm."""
    length: Tensor = torch.linalg.vector_norm(x, 2, [-1], True)
    return x * torch.full_like(length, x.size(-1) ** 0.5).div_(length.clamp(min=1e-3))


def neighbours(shapes: Tensor) -> tuple[Tensor, Tensor]:
    """Each row's previous and next. A boundary row is its own neighbour, which keeps sentences apart."""
    rows, inside = torch.arange(shapes.size(0), device=shapes.device), shapes.clamp(max=1)
    return rows - inside, (rows + inside).clamp(max=shapes.size(0) - 1)


def add_neighbours(
    x: Tensor, source: Tensor, previous: Tensor, following: Tensor, from_previous: Tensor, from_next: Tensor
) -> Tensor:
    """Adds to each row of `x`, in place, two weighted rows of `source`."""
    x.addcmul_(source.index_select(0, previous), from_previous)
    return x.addcmul_(source.index_select(0, following), from_next)


def multiply_pairs(
    sides: Tensor, first: Tensor, second: Tensor, band_of_offset: Tensor, first_shift: Tensor, second_shift: Tensor
) -> Tensor:
    """The first word's left half of `sides` times the second's right half, each shifted by their distance's band."""
    halves = sides.view(2 * sides.size(0), -1)
    bands = band_of_offset.index_select(0, second - first + band_of_offset.size(0) // 2)
    left = halves.index_select(0, 2 * first).add_(functional.embedding(bands, first_shift))
    return left * halves.index_select(0, 2 * second + 1).add_(functional.embedding(bands, second_shift))


def split_groups(rows: Tensor, groups: Groups) -> list[Tensor]:
    """A tensor per group, and the filler last."""
    sizes = [group[0] * group[1] for group in groups]
    if sizes[0] == rows.size(0):  # splitting would cost a copy of the gradient
        return [rows, rows.detach()[:0]]
    sizes.append(rows.size(0) - sum(sizes))
    return list(rows.split_with_sizes(sizes))


def _by_head(rows: Tensor, length: int, heads: int) -> Tensor:
    """[count * length, width] -> [count * heads, length, width / heads]"""
    head_width = rows.size(1) // heads
    return rows.view(-1, length, heads, head_width).transpose(1, 2).contiguous().view(-1, length, head_width)


def _offset_scores(queries: Tensor, offset_keys: Tensor, shift: Tensor) -> Tensor:
    """[count * heads, length, head width] -> [count, heads, length, length], with [i, j] for the offset j - i"""
    (size, length, width), heads = queries.shape, shift.size(0)
    offsets = offset_keys.narrow(1, offset_keys.size(1) // 2 - length, 2 * length + 1).expand(size, -1, -1)
    shifted = queries.view(-1, heads, length, width) + shift
    # A product per sentence and head, since one over the whole group would round differently in each batch.
    scores = torch.bmm(shifted.view(size, length, width), offsets)
    skewed = scores.view(size, -1).narrow(1, length, 2 * length * length).view(-1, heads, length, 2 * length)
    return skewed.narrow(3, 0, length)


def attend_within(
    queries: Tensor,
    keys: Tensor,
    values: Tensor,
    groups: Groups,
    heads: int,
    bias: Tensor | None,
    offset_keys: Tensor | None,
    shift: Tensor | None,
    mask: Tensor | None,
) -> Tensor:
    """Unscaled attention within each sentence.

    To a query's score for a key are added `bias` [heads, query, key], `mask`, and the product of the query plus `shift`
    [heads, 1, head width] with the column of `offset_keys` that lies their distance from its middle.
    """
    parts = [split_groups(rows, groups) for rows in [queries, keys, values]]
    mixed: list[Tensor] = []
    for index, group in enumerate(groups):
        length = group[1]
        query, key, value = [_by_head(part[index], length, heads) for part in parts]
        scores = torch.bmm(query, key.transpose(1, 2)).view(-1, heads, length, length)
        if bias is not None:
            scores = scores + bias[:, :length, :length].to(scores.dtype)
        if offset_keys is not None and shift is not None:
            scores = scores + _offset_scores(query, offset_keys, shift)
        if mask is not None:
            scores = scores + mask.to(scores.dtype)
        sums = torch.bmm(scores.softmax(-1).view(-1, length, length), value)
        mixed.append(sums.view(group[0], heads, length, -1).transpose(1, 2).reshape(group[0] * length, -1))
    filler = parts[2][-1]
    return mixed[0] if len(mixed) == 1 and filler.size(0) == 0 else torch.cat(mixed + [filler])
