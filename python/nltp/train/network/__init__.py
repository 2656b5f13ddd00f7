"""The network: one shared encoder and its heads, written so that the same code trains and is scripted."""

import torch
from pydantic import BaseModel
from torch import Tensor, nn

from ..recipe import ConvolutionalShape, EncoderShape, HeadShape, LocalShape, Scheme, task_of
from .bert import BertEncoder, BertShape
from .blocks import Packer
from .convolutional import ConvolutionalEncoder
from .heads import EntityTagger, Parser, RoleLabeler, Tagger, listed
from .local import LocalEncoder

Head = Tagger | EntityTagger | Parser | RoleLabeler
WORD_ROUNDING = 8  # in training, a sentence's root and words are padded to a multiple of this


class Vocabulary(BaseModel):
    tokens: list[str]
    aliases: dict[str, str]


class Blueprint(BaseModel):
    """Everything about a model but its weights. It is the body of the manifest."""

    name: str
    window: int
    schemes: dict[str, Scheme]
    labels: dict[str, list[str]]
    encoder: EncoderShape
    pretrained: BertShape | None = None
    heads: HeadShape
    vocabulary: Vocabulary


class Network(nn.Module):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        longest = blueprint.window + WORD_ROUNDING
        size = len(blueprint.vocabulary.tokens)
        self.encoder: LocalEncoder | ConvolutionalEncoder | BertEncoder
        if isinstance(blueprint.encoder, LocalShape):
            self.encoder = LocalEncoder(blueprint.encoder, size, longest)
        elif isinstance(blueprint.encoder, ConvolutionalShape):
            self.encoder = ConvolutionalEncoder(blueprint.encoder, size)
        else:
            assert blueprint.pretrained is not None
            self.encoder = BertEncoder(blueprint.pretrained, blueprint.window + 2)
        self.heads = nn.ModuleDict(
            {
                name: _head(name, self.encoder.width, len(labels), blueprint.heads, longest)
                for name, labels in blueprint.labels.items()
            }
        )
        self.packer = Packer(longest)
        self.marker = nn.Parameter(torch.zeros(1), requires_grad=False)  # tells a script which device it is on

    @torch.jit.export
    def prepare(self, precision: str) -> None:
        """Called once after loading a script, with float or half."""
        for layer in self.modules():
            if hasattr(layer, "step") or hasattr(layer, "matrix") or hasattr(layer, "packs"):
                layer.prepare(precision)  # type: ignore[operator]

    def pack_blocks(self, packs: bool) -> None:
        for layer in self.modules():
            if isinstance(layer, Packer):
                layer.packs = packs

    def forward(self, tokens: Tensor, shapes: Tensor, groups: Tensor) -> Tensor:
        """The encoder's output, [rows, width]."""
        device = self.marker.device
        tokens, shapes = tokens.to(device, non_blocking=True), shapes.to(device, non_blocking=True)
        if not self.packer.packs:
            return self.encoder.forward(tokens, shapes, listed(groups), None)
        blocks = self.packer.forward(listed(groups), tokens.size(0), device)
        hidden = self.encoder.forward(tokens[blocks.rows], shapes[blocks.rows], blocks.groups, blocks)
        return hidden.index_select(0, blocks.places)


def _head(name: str, width: int, labels: int, shape: HeadShape, longest: int) -> Head:
    match task_of(name):
        case "seg" | "pos":
            return Tagger(width, labels)
        case "ner":
            return EntityTagger(width, labels, shape, longest)
        case "dep" | "sdp":
            return Parser(width, labels, shape, longest)
        case "srl":
            return RoleLabeler(width, labels, shape, longest)
