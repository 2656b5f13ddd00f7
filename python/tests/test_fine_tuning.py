"""Fine-tuning `small` on data that uses few of its labels."""

import itertools
import json

import pytest
import torch
from nltp import LTP
from nltp.train import Recipe, Run
from nltp.train.storage import read_blueprint

SENTENCES = ["买了一台{}", "{}的电池很耐用", "新款{}下周开售", "我不推荐{}", "{}在打折"]
PRODUCTS = ["星云机", "飞羽盒", "青禾表", "小蓝灯", "云帆笔", "乐行车"]
TEXT = "孙丽在南昌买了一台星云机，送给了复旦大学。"


def products():
    for sentence, product in itertools.product(SENTENCES, PRODUCTS):
        before, after = sentence.split("{}")
        tags = ["O"] * len(before) + ["B-Product", "I-Product", "I-Product"] + ["O"] * len(after)
        yield from map(" ".join, zip(before + product + after, tags, strict=True))
        yield ""


def start(folder, head, format, lines, **changes):
    torch.set_num_threads(1)
    (folder / "train.txt").write_text("\n".join(lines), encoding="utf-8")
    corpus = {"files": ["train.txt"], "format": format, "heads": [head]}
    schedule = {"steps": 80, "rows": 256, "draws": 4, "rate": 0.004, "frozen_encoder": True}
    recipe = Recipe.model_validate({"start_from": "small", "train": [corpus], "schedule": schedule} | changes)
    return Run(recipe, folder, folder / "work")


def tuned(folder, *arguments, **changes):
    start(folder, *arguments, **changes).train(folder / "tuned")
    return LTP(folder / "tuned")


def test_entity_types_that_the_data_never_marks_survive(tmp_path, capsys):
    entities = tuned(tmp_path, "ltp_ner", "bio", products()).analyze(TEXT).entities
    expected = [("孙丽", "Nh"), ("南昌", "Ns"), ("星云机", "Product"), ("复旦大学", "Ni")]
    assert [(entity.text, entity.label) for entity in entities] == expected
    assert "ltp_ner keeps Nh Ni Ns" in capsys.readouterr().out


def test_tags_that_the_data_never_uses_survive(tmp_path):
    lines = [f"买/v 了/u {product}/brand" for product in PRODUCTS]
    tags = {word.text: word.pos for word in tuned(tmp_path, "ltp_pos", "tagged", lines).analyze(TEXT).words}
    assert [tags[word] for word in ("孙丽", "在", "南昌", "台", "。")] == ["nh", "p", "ns", "q", "wp"]


def test_a_label_set_can_be_replaced(tmp_path):
    model = tuned(tmp_path, "ltp_ner", "bio", products(), replace_labels=["ltp_ner"])
    assert read_blueprint(str(tmp_path / "tuned")).labels["ltp_ner"] == ["O", *(f"{p}-Product" for p in "BIES")]
    assert [entity.text for entity in model.analyze("我不推荐星云机").entities] == ["星云机"]


@pytest.mark.parametrize("replaces", [False, True])
def test_the_starting_model_adds_the_roles_that_the_data_leaves_out(tmp_path, replaces):
    frame = {"predicate": 2, "arguments": [{"label": "A0", "words": [0, 1]}]}
    line = json.dumps({"words": ["他", "昨天", "买", "了", "书"], "frames": [frame]})
    run = start(tmp_path, "ltp_srl", "frames", [line], replace_labels=["ltp_srl"] * replaces)
    labels, roles = run.model.blueprint.labels["ltp_srl"], run._dataset.corpora[0].targets["ltp_srl"].pairs.values[:, 2]
    kept = ["B-A0", "O", "O", "O", "O"] if replaces else ["B-A0", "B-ARGM-TMP", "O", "O", "B-A1"]
    assert [labels[role] for role in roles] == kept
    assert run.model.network.heads["ltp_srl"].transitions().shape == (len(labels), len(labels))
