"""The shim's CPU kernels against the script's own functions, on untrained networks of awkward sizes."""

import random

import pytest
import torch
from nltp import LTP
from nltp.train import Recipe, Run
from test_pretrained import save_checkpoint
from toy_corpus import TEXTS, write_corpora, write_recipe

LOCAL = {"kind": "local", "layers": 2, "width": 37, "attention_heads": 3, "attention_width": 57, "pair_buckets": 99}
HEADS = {"entity_width": 44, "entity_attention_heads": 2, "arc_width": 19, "label_width": 21}


def labels(ltp, sentences):
    documents = ltp.analyze_words(sentences)
    words = [(w.pos, w.deprel, w.head and w.head.index) for document in documents for w in document.words]
    return words + [tag for tags in ltp.pipeline(sentences, ["ner"], raw_format=True).ner for tag in tags]


@pytest.mark.parametrize("kind", ["local", "pretrained"])
def test_kernels_compute_what_the_script_defines(tmp_path, monkeypatch, kind):
    write_corpora(tmp_path)
    save_checkpoint(tmp_path / "bert", "bert")
    encoder = LOCAL if kind == "local" else {"kind": kind, "name": str(tmp_path / "bert")}
    run = Run(Recipe.read(write_recipe(tmp_path, kind, encoder=encoder, heads=HEADS, window=48)), tmp_path, tmp_path)
    for parameter in run.model.network.parameters():  # biases and shifts start as zeros, which would hide a mix-up
        parameter.data += 0.1 * torch.randn_like(parameter)
    run.export(tmp_path / "model")
    generator = random.Random(0)
    sentences = [generator.choices(TEXTS[0] + TEXTS[1], k=length) for length in [*range(1, 49)] * 2]

    fast = LTP(tmp_path / "model", device="cpu")
    found = labels(fast, sentences)
    assert [fast.analyze_words([words])[0] for words in sentences] == fast.analyze_words(sentences)
    monkeypatch.setenv("NLTP_KERNELS", "off")
    expected = labels(LTP(tmp_path / "model", device="cpu"), sentences)
    assert len(set(expected)) > 50
    assert sum(a == b for a, b in zip(found, expected, strict=True)) > 0.93 * len(expected)


def test_a_wrong_setting_is_named(monkeypatch):
    monkeypatch.setenv("NLTP_KERNELS", "maybe")
    with pytest.raises(ValueError, match="NLTP_KERNELS"):
        LTP()
