"""Reads BERT, RoBERTa and ELECTRA checkpoints, from the hub or a folder, into this package's terms."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from logging import ERROR
from typing import NamedTuple

import torch
from huggingface_hub import logging as hub_logging
from huggingface_hub.utils.tqdm import enable_progress_bars
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

from .network.bert import BertShape
from .readers import DataError

_FIRST_POSITION = {"bert": 0, "electra": 0, "roberta": 2, "xlm-roberta": 2}


class _Pin(NamedTuple):
    revision: str
    checksum: str  # of the tensors, in whichever format they came


# An adapter is noise on any weights but those that it was trained on.
_PINNED = {
    "google-bert/bert-base-chinese": _Pin(
        "8f23c25b06e129b6c986331a13d8d025a92cf0ea", "8f9eca2fbab2b39893f32e837ab521215eb24e9b60d444f7f7074d69cf9b8008"
    )
}


def _revision(name: str) -> str:
    return _PINNED[name].revision if name in _PINNED else "main"


def _checksum(weights: dict[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for name in sorted(weights):
        digest.update(weights[name].contiguous().numpy().data)
    return digest.hexdigest()


@contextmanager
def _quiet() -> Iterator[None]:
    """Or Transformers lists the heads that it leaves out and draws a bar, and the hub asks for a token."""
    levels, had_bars = (logging.get_verbosity(), hub_logging.get_verbosity()), logging.is_progress_bar_enabled()
    logging.set_verbosity(ERROR)
    hub_logging.set_verbosity(ERROR)
    if had_bars:
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        if sys.stderr.isatty():  # a download's progress is worth seeing
            enable_progress_bars()
    try:
        yield
    finally:
        logging.set_verbosity(levels[0])
        hub_logging.set_verbosity(levels[1])
        if had_bars:
            logging.enable_progress_bar()  # type: ignore[no-untyped-call]


def read_shape(name: str, window: int) -> BertShape:
    with _quiet():
        config = AutoConfig.from_pretrained(name, revision=_revision(name)).to_dict()
    if (family := config["model_type"]) not in _FIRST_POSITION:
        raise DataError(f"{name} is a {family} model; the encoder must be one of {', '.join(_FIRST_POSITION)}")
    if config["hidden_act"] not in ("gelu", "relu"):
        raise DataError(f"{name} uses the activation {config['hidden_act']}; only gelu and relu are supported")
    if (positions := config.get("position_embedding_type") or "absolute") != "absolute":
        raise DataError(f"{name} uses {positions} positions; only absolute ones are supported")
    if window > (limit := config["max_position_embeddings"] - _FIRST_POSITION[family] - 2):
        raise DataError(f"{name} reads at most {limit} characters: lower the recipe's window")
    return BertShape.model_validate({"embedding_size": config["hidden_size"], **config})


def read_tokens(name: str) -> list[str]:
    """The vocabulary in row order, with BERT's names for the special tokens."""
    with _quiet():
        tokenizer = AutoTokenizer.from_pretrained(name, revision=_revision(name))
    special = {tokenizer.cls_token: "[CLS]", tokenizer.sep_token: "[SEP]", tokenizer.unk_token: "[UNK]"}
    ids = tokenizer.get_vocab()
    if "的" not in ids:
        raise DataError(f"{name} has no Chinese characters in its vocabulary")
    token_of = {index: special.get(token, token) for token, index in ids.items()}
    return [token_of.get(index, f"[{index}]") for index in range(max(token_of) + 1)]


def read_weights(name: str, window: int) -> dict[str, Tensor]:
    """The checkpoint's weights under `BertEncoder`'s names."""
    with _quiet():
        model = AutoModel.from_pretrained(name, revision=_revision(name))
    source = {key: value.float() for key, value in model.state_dict().items() if not key.startswith("pooler.")}
    if name in _PINNED and (found := _checksum(source)) != _PINNED[name].checksum:
        raise DataError(
            f"the weights of {name} have the checksum {found}, and not {_PINNED[name].checksum}: delete them from "
            "Hugging Face's cache, and check HF_ENDPOINT"
        )
    first = _FIRST_POSITION[model.config.model_type]
    positions = source["embeddings.position_embeddings.weight"][first : first + window + 2]
    weights = {
        "tokens.weight": source["embeddings.word_embeddings.weight"],
        "positions": positions + source["embeddings.token_type_embeddings.weight"][0],
    }
    query_scale = (model.config.hidden_size // model.config.num_attention_heads) ** -0.5
    for part in ("weight", "bias"):
        weights[f"input_norm.{part}"] = source[f"embeddings.LayerNorm.{part}"]
        if f"embeddings_project.{part}" in source:
            weights[f"widen.{part}"] = source[f"embeddings_project.{part}"]
        for index in range(model.config.num_hidden_layers):
            layer = f"encoder.layer.{index}"
            query, key, value = (source[f"{layer}.attention.self.{role}.{part}"] for role in ("query", "key", "value"))
            weights[f"layers.{index}.attention.project.{part}"] = torch.cat([query * query_scale, key, value])
            for ours, theirs in {
                "attention.combine": "attention.output.dense",
                "attention_norm": "attention.output.LayerNorm",
                "feed_forward.up": "intermediate.dense",
                "feed_forward.down": "output.dense",
                "output_norm": "output.LayerNorm",
            }.items():
                weights[f"layers.{index}.{ours}.{part}"] = source[f"{layer}.{theirs}.{part}"]
    return weights
