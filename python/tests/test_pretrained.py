"""Pretrained encoders, and building a model from one and an adapter, as `base` is built."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import transformers
from guarantees import SAMPLES, assert_well_formed
from nltp import LTP, catalog
from nltp.command import main
from nltp.train import DataError, Recipe, Run, pretrained
from nltp.train.build_base import build
from nltp.train.network.bert import BertEncoder
from toy_corpus import TEXTS, write_corpora, write_recipe

TOKENS = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *dict.fromkeys("的" + "".join(TEXTS))]
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 48}


def save_checkpoint(folder, family, **changes):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        family, vocab_size=len(TOKENS), initializer_range=0.2, **SIZES, **changes
    )
    model = transformers.AutoModel.from_config(config).eval()
    for parameter in model.parameters():  # biases and norms start out too plain to show a mix-up
        parameter.data += 0.1 * torch.randn_like(parameter)
    model.save_pretrained(folder)
    transformers.BertTokenizer(vocab={token: row for row, token in enumerate(TOKENS)}).save_pretrained(folder)
    return model


@pytest.mark.parametrize(("family", "changes"), [("bert", {}), ("roberta", {}), ("electra", {"embedding_size": 16})])
@torch.no_grad()
def test_the_encoder_gives_transformers_output(tmp_path, family, changes):
    theirs = save_checkpoint(tmp_path, family, **changes)
    ours = BertEncoder(pretrained.read_shape(str(tmp_path), 20), 22)
    ours.load_state_dict(pretrained.read_weights(str(tmp_path), 20), strict=False)
    long, short = torch.randint(2, len(TOKENS), (2, 9)), torch.randint(2, len(TOKENS), (1, 4))
    tokens = torch.cat([long.flatten(), short.flatten(), torch.zeros(3, dtype=torch.long)])
    expected = torch.cat([theirs(batch).last_hidden_state.flatten(0, 1) for batch in (long, short)])
    torch.testing.assert_close(ours(tokens, tokens, [[2, 9], [1, 4]])[:22], expected, atol=1e-4, rtol=1e-4)


def test_another_architecture_is_refused_by_name(tmp_path):
    transformers.GPT2Config().save_pretrained(tmp_path)
    with pytest.raises(DataError, match="is a gpt2 model"):
        pretrained.read_shape(str(tmp_path), 20)


@pytest.fixture(scope="module")
def adapted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapted")
    save_checkpoint(folder / "bert", "bert")
    write_corpora(folder)
    encoder = {"kind": "pretrained", "name": str(folder / "bert"), "lora_rank": 4, "lora_layers": 1}
    Run(Recipe.read(write_recipe(folder, "lora", encoder=encoder)), folder, folder / "work").train(folder / "lora")
    return folder / "lora"


def test_builders_take_turns_and_clear_what_a_killed_one_left(adapted, tmp_path):
    adapter = (adapted / "adapter.safetensors").read_bytes()
    (tmp_path / "built.building/model").mkdir(parents=True)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(build, [adapter] * 2, [tmp_path / "built"] * 2))
    assert LTP(tmp_path / "built").analyze(TEXTS) == LTP(adapted).analyze(TEXTS)
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == ["built"]
    (tmp_path / "built/network.pt").write_bytes(b"")
    build(adapter, tmp_path / "built")
    assert LTP(tmp_path / "built").cut(TEXTS[2]) == ["熊猫", "吃", "竹子"]


def test_base_without_the_network_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    with pytest.raises(OSError, match="nltp fetch base --to DIR"):
        LTP("base", cache_dir=tmp_path, local_files_only=True)


def test_base_without_the_train_extra_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ImportError, match="`train` extra"):
        LTP("base", cache_dir=tmp_path)


def test_base_is_fetched_and_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("NLTP_CACHE", str(tmp_path / "cache"))
    if main(["fetch", "base", "--to", str(tmp_path / "base")]) and "huggingface.co" in capsys.readouterr().err:
        pytest.skip("the public encoder cannot be downloaded")
    base = LTP("base")
    assert base.pipeline(SAMPLES[0]).ner == [("Nh", "汤姆", 2, 2)]
    documents = LTP(tmp_path / "base").analyze(SAMPLES)
    assert documents == [base.analyze(text) for text in SAMPLES]
    for text, document in zip(SAMPLES, documents, strict=True):
        assert_well_formed(text, document)


def test_other_weights_under_a_pinned_name_are_refused(tmp_path, monkeypatch, capfd):
    save_checkpoint(tmp_path, "bert")
    capfd.readouterr()
    assert pretrained.read_weights(str(tmp_path), 20) and capfd.readouterr() == ("", "")
    monkeypatch.setitem(pretrained._PINNED, str(tmp_path), pretrained._PINNED["google-bert/bert-base-chinese"])
    with pytest.raises(DataError, match="have the checksum"):
        pretrained.read_weights(str(tmp_path), 20)


def test_each_torch_has_its_own_build_of_base(tmp_path, monkeypatch):
    monkeypatch.setattr(catalog, "installed_torch", lambda: tmp_path)
    names = []
    for version in ("2.15.0", "2.16.0", "2.15.0"):
        (tmp_path / "version.py").write_text(f"__version__ = {version!r}")
        names.append(catalog._base_folder_name.__wrapped__())
    assert names[0] == names[2] != names[1]
