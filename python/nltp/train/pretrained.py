"""Reads BERT, RoBERTa and ELECTRA checkpoints, from the hub or a folder, into this package's terms."""

from logging import ERROR

import torch
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

from .network.bert import BertShape
from .readers import DataError

_FIRST_POSITION = {"bert": 0, "electra": 0, "roberta": 2, "xlm-roberta": 2}


def read_shape(name: str, window: int) -> BertShape:
    config = AutoConfig.from_pretrained(name).to_dict()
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
    tokenizer = AutoTokenizer.from_pretrained(name)
    special = {tokenizer.cls_token: "[CLS]", tokenizer.sep_token: "[SEP]", tokenizer.unk_token: "[UNK]"}
    ids = tokenizer.get_vocab()
    if "的" not in ids:
        raise DataError(f"{name} has no Chinese characters in its vocabulary")
    token_of = {index: special.get(token, token) for token, index in ids.items()}
    return [token_of.get(index, f"[{index}]") for index in range(max(token_of) + 1)]


def read_weights(name: str, window: int) -> dict[str, Tensor]:
    """The checkpoint's weights under `BertEncoder`'s names."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity(ERROR)  # or it lists the pretraining heads that it leaves out
    try:
        model = AutoModel.from_pretrained(name)
    finally:
        logging.set_verbosity(verbosity)
    source = {key: value.float() for key, value in model.state_dict().items()}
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
