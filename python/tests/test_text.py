"""Text as it really comes."""

import re

import nltp
import pytest
from guarantees import assert_well_formed
from hypothesis import given
from hypothesis import strategies as st
from nltp import LTP

FRAGMENTS = [*"我们在北京的大学里说。，！“”（）… \n\t\0\ufeff\u200d\u0301😀🏽𠮷", "3.5", "12", "ab", "C++", "www.a.cn"]
awkward_text = st.lists(st.sampled_from(FRAGMENTS) | st.characters(codec="utf-8"), max_size=40).map("".join)


def assert_nothing_cut(text, document):
    inside = {i for m in re.finditer(r"[0-9]+(?:\.[0-9]+)?|[A-Za-z]+", text) for i in range(m.start() + 1, m.end())}
    assert not inside & {word.end for word in document.words}


@given(text=awkward_text, split=st.booleans())
def test_the_guarantees_hold_for_any_text(ltp, text, split):
    document = ltp.analyze(text, split=split)
    assert_well_formed(text, document)
    assert_nothing_cut(text, document)


@pytest.fixture(scope="module")
def changing():
    return LTP()


@given(text=awkward_text, cuts=st.lists(st.tuples(st.integers(0, 30), st.integers(1, 6), st.booleans()), max_size=8))
def test_the_guarantees_hold_with_any_dictionary(changing, text, cuts):
    entries = {word: marked for start, length, marked in cuts if nltp.sentences(word := text[start : start + length])}
    for word, marked in entries.items():
        changing.add_word(word, entity="X" if marked else None)
    document = changing.analyze(text)
    for word in entries:
        changing.remove_word(word)
    assert_well_formed(text, document)
    assert_nothing_cut(text, document)


@pytest.mark.parametrize(
    ("text", "word", "tag"),
    [
        ("请打开https://example.org/a?b=1&c=2查看。", "https://example.org/a?b=1&c=2", "ws"),
        ("请发到li.ming@example.org这个邮箱。", "li.ming@example.org", "ws"),
        ("产量增长了12.75%左右。", "12.75%", "m"),
        ("一共有1,234,567人参加。", "1,234,567", "m"),
        ("库存还有４２８个。", "４２８", "m"),
        ("今天真开心👩🏽‍💻呀", "👩🏽‍💻", "wp"),
        ("他很会写C++程序。", "C++", None),
        ("这里的Wi-Fi很快。", "Wi-Fi", None),
        ("她去过São Paulo两次。", "São", None),
        ("火车18:45出发。", "18:45", None),
    ],
)
def test_special_forms_are_one_word(ltp, text, word, tag):
    tags = {found.text: found.pos for found in ltp.analyze(text).words}
    assert word in tags and tag in (None, tags[word])


def shape(document):
    return [(word.start, word.end, word.pos, word.head and word.head.index, word.deprel) for word in document.words]


def test_width_and_script_change_nothing_but_the_text(ltp):
    assert shape(ltp.analyze("他问:你买了3个(大的)吗?没有,太贵了!")) == shape(
        ltp.analyze("他问：你买了３个（大的）吗？没有，太贵了！")
    )
    assert shape(ltp.analyze("我們學校圖書館裡的書很豐富。")) == shape(ltp.analyze("我们学校图书馆里的书很丰富。"))


def test_white_space_parts_words_and_names(ltp):
    shopping = "米醋 蒜苗 鸭蛋 麻油 藕粉 烤麸 鸡胗"
    assert ltp.cut(shopping) == shopping.split()
    assert ltp.cut("图书 馆") == ["图书", "馆"]
    assert [entity.text for entity in ltp.analyze("本报记者 王芳 李强 报道").entities] == ["王芳", "李强"]


def test_a_lone_surrogate_is_one_replacement_character(ltp):
    text = "好看\ud83d真的😀喜欢"
    document = ltp.analyze(text)
    assert_well_formed(text.replace("\ud83d", "\ufffd"), document)
    assert text[document.words[-1].start : document.words[-1].end] == "喜欢"
    assert nltp.sentences(text + "。好")[1] == ("好", 9, 10)


def test_sentences_are_spans_of_the_callers_string():
    assert nltp.sentences(" 𠮷说：“好。”\n他走了。") == [("𠮷说：“好。”", 1, 8), ("他走了。", 9, 13)]
    assert [s.text for s in nltp.sentences("第一\n行。\n\n标题\n\n文", hard_wrapped=True)] == [
        "第一\n行。",
        "标题",
        "文",
    ]
    assert [s.text for s in nltp.sentences("天亮了，我们起床。", max_length=6)] == ["天亮了，", "我们起床。"]
    with pytest.raises(ValueError, match="max_length must be at least 1"):
        nltp.sentences("好", max_length=-1)
