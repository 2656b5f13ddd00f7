"""The programs in python/examples. Their logic is tested on trees that are written out here."""

import json
import runpy
import shutil

import pytest
from drawing_documents import plain_document, short_document
from hypothesis import given, settings, strategies
from manual_pages import ROOT, examples, run_shell
from nltp import Document

EXAMPLES = ROOT / "python/examples"
triples = runpy.run_path(EXAMPLES / "triples.py")["triples"]
chunks = runpy.run_path(EXAMPLES / "chunks.py")["chunks"]
counts = runpy.run_path(EXAMPLES / "counts.py")


def parsed(table):
    """From word/tag/head/relation."""
    rows = [item.split("/") for item in table.split()]
    document = plain_document([row[0] for row in rows])
    for word, (_, tag, head, relation) in zip(document["sentences"][0]["words"], rows, strict=True):
        word |= {"pos": tag, "head": None if head == "-" else int(head), "deprel": relation}
    return Document(json.dumps(document))


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ("妹妹/n/3/SBV 把/p/3/ADV 雨伞/n/1/POB 丢/v/-/HED 了/u/3/RAD", ["妹妹 丢 雨伞"]),
        ("他/r/4/SBV 没/d/2/ADV 把/p/4/ADV 门/n/2/POB 关/v/-/HED", ["他 ¬关 门"]),
        ("鱼/n/3/FOB 被/p/3/ADV 猫/n/1/POB 吃/v/-/HED", ["猫 吃 鱼"]),
        ("鱼/n/3/FOB 被/p/3/ADV 猫/n/3/SBV 吃/v/-/HED", ["猫 吃 鱼"]),
        ("航班/n/3/SBV 没有/d/3/ADV 被/p/3/ADV 取消/v/-/HED", ["None ¬取消 航班"]),
        ("他/r/2/FOB 被/p/2/ADV 解雇/v/-/HED 离开/v/2/COO 公司/n/3/VOB", ["None 解雇 他", "他 离开 公司"]),
        ("我/r/2/SBV 不/d/2/ADV 喜欢/v/-/HED 咖啡/n/2/VOB", ["我 ¬喜欢 咖啡"]),
        ("我/r/2/SBV 不/d/2/ADV 想/v/-/HED 喝/v/2/VOB 茶/n/3/VOB", ["我 ¬喝 茶"]),
        ("我/r/4/SBV 不能/v/4/ADV 再/d/4/ADV 不/d/4/ADV 吃/v/-/HED 饭/n/4/VOB", ["我 吃 饭"]),
        ("他/r/2/SBV 不/d/2/ADV 买/v/-/HED 菜/n/2/VOB 做/v/2/COO 饭/n/4/VOB", ["他 ¬买 菜", "他 做 饭"]),
        ("他/r/1/SBV 买/v/-/HED 菜/n/1/VOB 我/r/4/SBV 做/v/1/COO 饭/n/4/VOB", ["他 买 菜", "我 做 饭"]),
        ("他/r/2/SBV 没/d/2/ADV 说/v/-/HED 我/r/4/SBV 偷/v/2/VOB 钱/n/4/VOB", ["我 偷 钱"]),
        (
            "他/r/1/SBV 买/v/-/HED 苹果/n/1/VOB 和/c/6/LAD 新鲜/a/6/ATT 的/u/4/RAD 梨/n/2/COO",
            ["他 买 苹果", "他 买 新鲜的梨"],
        ),
        ("他/r/1/SBV 笑/v/-/HED", []),
    ],
)
def test_triples(tree, expected):
    assert [f"{s} {'¬' * negated}{v} {o}" for s, v, o, negated in triples(parsed(tree))] == expected


def test_a_pivot_is_an_object_and_then_a_subject():
    found = [triple[:3] for triple in triples(Document(json.dumps(short_document())))]
    assert found == [("王芳", "请", "李明"), ("李明", "去", "杭州"), ("李明", "参加", "会议")]


def test_counts_tell_occurrences_from_rows():
    documents = [
        parsed("猫/n/1/SBV 追/v/-/HED 猫/n/1/VOB"),
        parsed("猫/n/-/HED"),
        Document(json.dumps(short_document())),
    ]
    table = counts["count"](documents).values.tolist()
    assert table[0] == ["word", "n", "猫", 3, 2]
    assert ["entity", "Ns", "杭州", 1, 1] in table and "。" not in [row[2] for row in table]
    assert counts["count"]([]).empty


def test_cells_stay_text_and_mistakes_are_named(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("\ufefftext,id\r\nNA,1\r\n,2\r\n007,3\r\n", "utf-8")
    assert counts["read_texts"](path, "text") == ["NA", "", "007"]
    path.write_text("ID\tText\n1\t你,好\n", "utf-8")
    assert counts["read_texts"](path, "text") == ["你,好"]
    with pytest.raises(ValueError, match="no column 'body'"):
        counts["read_texts"](path, "body")
    path.write_text("id,text\n1,你,好\n", "utf-8")
    with pytest.raises(ValueError, match="more cells"):
        counts["read_texts"](path, "text")


@settings(deadline=None)
@given(
    strategies.lists(strategies.sampled_from(["好", "𠮷", "的。", "的，", "“对", "了！”", " ", "\n"]), max_size=40).map(
        "".join
    ),
    strategies.integers(1, 20),
    strategies.integers(0, 3),
)
def test_chunks_fit_slice_the_text_and_lose_nothing(text, size, overlap):
    found = list(chunks(text, size, overlap))
    assert all(chunk.text == text[chunk.start : chunk.end] and 0 < len(chunk.text) <= size for chunk in found)
    covered = [at for chunk in found for at in range(chunk.start, chunk.end) if not text[at].isspace()]
    assert (sorted(set(covered)) if overlap else covered) == [at for at, c in enumerate(text) if not c.isspace()]


def test_the_manual(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "reviews.csv").write_text("id,comment\n1,我住在北京。\n", "utf-8")
    (tmp_path / "news.txt").write_text("今天下雨。", "utf-8")
    out = run_shell(examples("recipes.md", "sh"), tmp_path)
    assert "北京" in out and out.endswith('{"text": "今天下雨。", "start": 0, "end": 5}\n')
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    exec(examples("recipes.md", "python"), names := {})
    assert "北京" in names["table"].text.tolist()
