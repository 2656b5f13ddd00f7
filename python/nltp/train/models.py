"""Makes a model that is ready to train: a new one, or an existing one with room for new heads and labels."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn

from .. import _native
from . import pretrained
from .corpora import Passage
from .examples import labels_of
from .network import Blueprint, Network
from .network.lora import add_adapters
from .readers import DataError
from .recipe import PretrainedShape, Recipe, Scheme, task_of
from .vocabulary import character_vocabulary, whole_vocabulary


@dataclass(frozen=True)
class Model:
    blueprint: Blueprint
    network: Network
    adapts_checkpoint: bool = False  # its frozen weights are the pretrained ones, so the rest describes it in full

    def trained_state(self) -> dict[str, Tensor]:
        """All that training and calibration have changed."""
        frozen = {name for name, parameter in self.network.named_parameters() if not parameter.requires_grad}
        return {name: tensor for name, tensor in self.network.state_dict().items() if name not in frozen}


def labels_in(passages: list[Passage]) -> dict[str, list[str]]:
    heads = sorted({head for passage in passages for head in passage.views})
    return {head: labels_of(head, (p.views[head] for p in passages if head in p.views)) for head in heads}


def merged_labels(*label_sets: dict[str, list[str]]) -> dict[str, list[str]]:
    """Each head's labels, with later sets' new ones after the earlier ones."""
    merged: dict[str, list[str]] = {}
    for labels in label_sets:
        for head, more in labels.items():
            merged[head] = list(dict.fromkeys([*merged.get(head, []), *more]))
    return merged


def schemes_of(heads: list[str], given: dict[str, Scheme]) -> dict[str, Scheme]:
    """A head that no given scheme uses joins the scheme that it is named for."""
    schemes = dict(given)
    for head in heads:
        if not any(head in scheme.heads.values() for scheme in given.values()):
            name, task = head.rpartition("_")[0], task_of(head)
            scheme = schemes.get(name, Scheme(heads={}))
            schemes[name] = scheme.model_copy(update={"heads": {**scheme.heads, task: head}})
    for name, scheme in schemes.items():
        if missing := [head for head in scheme.heads.values() if head not in heads]:
            raise DataError(f"the scheme {name} uses {', '.join(missing)}, which no corpus trains")
        if "seg" not in scheme.heads:
            raise DataError(f"the scheme {name} has no words: train {name}_seg, or give it another `seg` head")
    return schemes


def new_model(recipe: Recipe, labels: dict[str, list[str]], passages: list[Passage]) -> Model:
    shape = recipe.encoder
    assert shape is not None
    if isinstance(shape, PretrainedShape):
        sizes = pretrained.read_shape(shape.name, recipe.window)
        vocabulary = whole_vocabulary(pretrained.read_tokens(shape.name))
    elif shape.characters_from:
        sizes, vocabulary = None, character_vocabulary(pretrained.read_tokens(shape.characters_from))
    else:
        sizes, vocabulary = None, character_vocabulary(c for passage in passages for c in _native.fold(passage.text))
    blueprint = Blueprint(
        name=recipe.name,
        window=recipe.window,
        schemes=schemes_of(list(labels), recipe.schemes),
        labels=labels,
        encoder=shape,
        pretrained=sizes,
        heads=recipe.heads,
        vocabulary=vocabulary,
    )
    model = assemble(blueprint)
    if not isinstance(shape, PretrainedShape) and shape.characters_from:
        _borrow_characters(model, shape.characters_from)
    return model


def assemble(blueprint: Blueprint, weights: dict[str, Tensor] | None = None) -> Model:
    """The blueprint's network with `weights`, or else with the pretrained encoder's, and with its adapters."""
    network, shape = Network(blueprint), blueprint.encoder
    if weights is not None:
        load_leading(network, weights)
    elif isinstance(shape, PretrainedShape):
        network.encoder.load_state_dict(pretrained.read_weights(shape.name, blueprint.window), strict=False)
    if not (isinstance(shape, PretrainedShape) and shape.lora_rank):
        return Model(blueprint, network)
    network.encoder.requires_grad_(False)
    for layer in list(network.encoder.layers)[-(shape.lora_layers or 0) :]:
        add_adapters(layer, shape.lora_rank)
    return Model(blueprint, network, adapts_checkpoint=weights is None)


def load_leading(network: Network, weights: dict[str, Tensor]) -> None:
    """Loads weights into the start of tensors that may have grown, as they do with new labels."""
    state = network.state_dict()
    for name, tensor in weights.items():
        state[name][tuple(slice(size) for size in tensor.shape)] = tensor


def extended(blueprint: Blueprint, recipe: Recipe, labels: dict[str, list[str]]) -> Blueprint:
    """An existing model's blueprint with a recipe's new heads, labels and schemes."""
    for head, original in recipe.copied_heads.items():
        if original not in blueprint.labels or task_of(original) != task_of(head):
            raise DataError(f"{recipe.start_from} has no {task_of(head)} head {original} to copy as {head}")
    copied = {head: blueprint.labels[original] for head, original in recipe.copied_heads.items()}
    labels = merged_labels(blueprint.labels, copied, labels)
    schemes = schemes_of(list(labels), blueprint.schemes | recipe.schemes)
    return blueprint.model_copy(update={"name": recipe.name, "labels": labels, "schemes": schemes})


def copy_head(network: Network, original: str, head: str) -> None:
    weights = network.heads[original].state_dict()
    load_leading(network, {f"heads.{head}.{name}": tensor for name, tensor in weights.items()})


def with_labels(model: Model, head: str, labels: list[str]) -> Model:
    """The model with a head narrowed to some of its labels. The network is changed in place."""
    rows, module = [model.blueprint.labels[head].index(label) for label in labels], model.network.heads[head]
    output = module.get_submodule("labeler.output" if hasattr(module, "labeler") else "output")
    for name, parameter in list(output.named_parameters()):
        output.register_parameter(name, nn.Parameter(parameter.detach()[rows]))
    if task_of(head) == "srl":
        module.register_parameter("crf", nn.Parameter(module.get_parameter("crf").detach()[rows][:, rows]))
    blueprint = model.blueprint.model_copy(update={"labels": model.blueprint.labels | {head: labels}})
    return replace(model, blueprint=blueprint)


def _borrow_characters(model: Model, name: str) -> None:
    """Starts the character embeddings from the principal components of a pretrained model's."""
    row_of = {token: row for row, token in enumerate(pretrained.read_tokens(name))}
    table = pretrained.read_weights(name, 0)["tokens.weight"][[row_of[t] for t in model.blueprint.vocabulary.tokens]]
    table -= table.mean(0)
    ours = model.network.encoder.tokens.weight.detach()
    reduced = table @ torch.linalg.svd(table, full_matrices=False).Vh[: ours.size(1)].T
    ours[:, : reduced.size(1)] = reduced / reduced.std() * ours.std()
