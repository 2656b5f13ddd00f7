"""Lays sentences out for a GPU, where a loop over their lengths would spend its time launching small kernels.

Whole sentences are put into blocks of one width, and a mask keeps them apart. A batch is then a single group.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .operations import Groups

_MASKED = -1e4  # within half precision's range


class Blocks(NamedTuple):
    groups: Groups
    rows: Tensor  # [places], the row in each place; a block's spare places show the rows that follow
    positions: Tensor  # [places], that row's index in its sentence
    places: Tensor  # [rows], where each row went
    mask: Tensor  # [blocks, 1, width, width], to be added to attention scores


def sentence_lengths(groups: Groups) -> list[int]:
    lengths: list[int] = []
    for group in groups:
        lengths.extend([group[1]] * group[0])
    return lengths


def sent(values: list[int], device: torch.device) -> Tensor:
    return torch.tensor(values, dtype=torch.long).to(device, non_blocking=True)


class Packer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width, self.masked = width, _MASKED
        self.packs = False

    @torch.jit.export
    def prepare(self, precision: str) -> None:
        self.packs = precision == "half"

    def forward(self, groups: Groups, size: int, device: torch.device) -> Blocks:
        """`size` counts the filler rows too."""
        width, block_starts, used = self.width, [0], 0
        sentence_starts: list[int] = []
        for length in sentence_lengths(groups):
            if used + length > block_starts[-1] + width:
                block_starts.append(used)
            sentence_starts.append(used)
            used += length
        blocks, sentences = sent(block_starts, device), sent(sentence_starts, device)
        shown = blocks[:, None] + torch.arange(width, device=device)
        rows = shown.clamp(max=used - 1)
        sentence = torch.bucketize(rows, sentences, right=True) - 1
        positions = rows - sentences[sentence]
        sentence.masked_fill_(shown >= used, -1)
        mask = (sentence[:, None, :, None] != sentence[:, None, None, :]) * self.masked
        every_row = torch.arange(size, device=device).clamp_(max=used - 1)
        block = torch.bucketize(every_row, blocks, right=True) - 1
        places = block * width + every_row - blocks[block]
        return Blocks([[len(block_starts), width]], rows.flatten(), positions.flatten(), places, mask)


def sentence_squares(scores: Tensor, blocks: Blocks, groups: Groups) -> Tensor:
    """From the blocks' flattened [width, width] scores, each sentence's own square, one after another."""
    width, lengths = blocks.groups[0][1], sentence_lengths(groups)
    rows, cells = sum(lengths), sum([group[0] * group[1] * group[1] for group in groups])
    sizes = sent(lengths, scores.device)
    row_sizes = sizes.repeat_interleave(sizes, output_size=rows)
    places = blocks.places[:rows]
    first_cells = places * width + places % width - blocks.positions[places]
    shifts = (first_cells - row_sizes.cumsum(0) + row_sizes).repeat_interleave(row_sizes, output_size=cells)
    return scores.gather(0, shifts + torch.arange(cells, device=scores.device))
