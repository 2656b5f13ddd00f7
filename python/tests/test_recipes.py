"""The programs in python/examples. Their logic is tested on trees that are written out here."""

import json
import runpy
import shutil

import pytest
from drawing_documents import plain_document, short_document, span
from hypothesis import given, settings, strategies
from manual_pages import NEEDS_DETAILED, ROOT, examples, run_shell
from nltp import Document

EXAMPLES = ROOT / "python/examples"
events = runpy.run_path(EXAMPLES / "events.py")["events"]
chunks = runpy.run_path(EXAMPLES / "chunks.py")["chunks"]
counts = runpy.run_path(EXAMPLES / "counts.py")


def parsed(table, frames=None, entities=()):
    """From word/tag/head/relation, each predicate's roles as words, and entities with their further fields."""
    rows = [item.split("/") for item in table.split()]
    document = plain_document([row[0] for row in rows])
    (sentence,) = document["sentences"]
    words = sentence["words"]
    for word, (_, tag, head, relation) in zip(words, rows, strict=True):
        word |= {"pos": tag, "head": None if head == "-" else int(head), "deprel": relation}
    sentence["frames"] = [
        {"predicate": verb, "arguments": [span(words, label, *ends) for label, ends in roles.items()]}
        for verb, roles in (frames or {}).items()
    ]
    sentence["entities"] = [span(words, *place) | fields for *place, fields in entities]
    return Document(json.dumps(document))


def test_an_event_has_its_time_place_and_amount():
    document = parsed(
        "甲/n/6/SBV 昨天/nt/6/ADV 在/p/6/ADV 京/j/2/POB 以/p/6/ADV 5元/m/4/POB 买/v/-/HED 乙/n/6/VOB",
        {6: {"A0": (0, 1), "ARGM-TMP": (1, 2), "ARGM-LOC": (2, 4), "ARGM-MNR": (4, 6), "A1": (7, 8)}},
        [("Time", 1, 2, {"date": "2025-02-28"}), ("Money", 5, 6, {"value": 5, "unit": "CNY"})],
    )
    assert list(events(document)) == [("甲", "买", "乙", "昨天", "2025-02-28", "在京", "5元", 5, "CNY", None)]


@pytest.mark.parametrize(
    ("middle", "expected"),
    [
        ("已/d/3/ADV 经/d/3/ADV", None),
        ("并/d/3/ADV 未/d/3/ADV", "negated"),
        ("不/d/2/ADV 能/v/3/ADV", "negated"),
        ("不能/v/3/ADV 不/d/3/ADV", None),
        ("或/d/3/ADV 将/d/3/ADV", "planned"),
        ("将/p/3/ADV 它/r/1/POB", None),
    ],
)
def test_an_adverb_marks_its_event(middle, expected):
    document = parsed(f"甲/n/3/SBV {middle} 买/v/-/HED 乙/n/3/VOB", {3: {"A0": (0, 1), "A1": (4, 5)}})
    assert [row.mark for row in events(document)] == [expected]


@pytest.mark.parametrize(
    ("adverb", "verb", "expected"),
    [
        ("已", "否认", "denied"),
        ("未", "否认", None),
        ("已", "计划", "planned"),
        ("不", "打算", "negated"),
        ("已", "放弃", "negated"),
    ],
)
def test_a_governing_verb_marks_the_event_and_gives_no_row(adverb, verb, expected):
    tree = f"甲/n/2/SBV {adverb}/d/2/ADV {verb}/v/-/HED 买/v/2/VOB 乙/n/3/VOB"
    document = parsed(tree, {2: {"A0": (0, 1), "A1": (3, 5)}, 3: {"A1": (4, 5)}})
    assert [(*row[:3], row.mark) for row in events(document)] == [("甲", "买", "乙", expected)]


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


@NEEDS_DETAILED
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
