"""The shapes here are those that jieba 0.42.1 gives."""

import io
from types import GeneratorType

import nltp.jieba as jieba
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltp.jieba import analyse, posseg
from nltp.jieba.posseg import pair

NEWS = "佐力药业发布公告，王小明出任董事。佐力药业的胶囊销量增长，胶囊进入医院。"


@pytest.fixture
def tokenizer():
    return jieba.Tokenizer()


def test_white_space_comes_back():
    assert jieba.lcut(" 我的 iPhone15\r\n\t好  ") == [" ", "我", "的", " ", "iPhone15", "\r\n", "\t", "好", " ", " "]
    assert jieba.lcut("北京".encode(), HMM=False) == ["北京"]
    assert jieba.lcut("") == posseg.lcut("") == analyse.extract_tags("") == analyse.textrank("") == []
    for lazy in (jieba.cut, jieba.cut_for_search, jieba.tokenize, posseg.cut):
        assert isinstance(lazy("北京"), GeneratorType)


@given(st.text(st.sampled_from("王小明图书馆的，·a1 \r\n\0\u200b😀𠮷") | st.characters(codec="utf-8"), max_size=30))
def test_nothing_is_lost(text):
    assert "".join(jieba.cut(text)) == "".join(word for word, _ in posseg.cut(text)) == text
    assert [word for word, _, _ in jieba.tokenize(text)] == jieba.lcut(text)
    assert [text[start:end] for _, start, end in jieba.tokenize(text, "search")] == jieba.lcut_for_search(text)
    assert set(jieba.cut(text)) <= set(jieba.cut(text, cut_all=True)) <= set(jieba.cut_for_search(text))


def test_sub_words_come_in_jiebas_order(tokenizer):
    tokenizer.add_word("有限公司")
    assert tokenizer.lcut_for_search("有限公司！") == ["有限", "限公", "公司", "有限公", "限公司", "有限公司", "！"]
    assert tokenizer.lcut("有限公司！", cut_all=True) == ["有限", "有限公司", "公司", "！"]


def test_tags_are_jiebas():
    found = posseg.lcut("王小明在新华社买了我的 iPhone。")
    assert " ".join(map(str, found)) == "王小明/nr 在/p 新华社/nt 买/v 了/ul 我/r 的/uj  /x iPhone/eng 。/x"
    assert (repr(found[0]), tuple(found[0])) == ("pair('王小明', 'nr')", ("王小明", "nr"))
    assert pair("王小明", "nr") in set(found)


@pytest.mark.parametrize("tags_first", [False, True])
def test_entries_reach_words_and_tags_of_one_tokenizer(tokenizer, tags_first):
    tagger = posseg.POSTokenizer(tokenizer)
    if tags_first:
        tagger.lcut("好")
    tokenizer.add_word("东西快线", 10, "line")
    tagger.add_word("Rust", tag="nz")
    tokenizer.add_word("")
    assert tokenizer.suggest_freq("东西快线", True) == 1
    assert tagger.lcut("东西快线 Rust") == [pair("东西快线", "line"), pair(" ", "x"), pair("Rust", "nz")]
    assert "东西快线" in tokenizer.lcut("他坐东西快线") and "东西快线" not in jieba.lcut("他坐东西快线")


def test_words_are_deleted_split_and_forced(tokenizer):
    assert tokenizer.suggest_freq(("北", "京")) == 0 and tokenizer.lcut("北京") == ["北京"]
    tokenizer.suggest_freq(("北", "京"), tune=True)
    tokenizer.del_word("天气")
    tokenizer.add_word("今天", 0)
    assert tokenizer.lcut("北京今天天气") == list("北京今天天气")
    tokenizer.suggest_freq("国企", True)
    assert tokenizer.lcut("中国企业") == ["中", "国企", "业"]


def test_dictionaries_come_as_paths_files_and_lines(tmp_path):
    path, lines = tmp_path / "words.txt", ["云计算 5\n", "东西快线 3 ns\n"]
    path.write_text("".join(lines), encoding="utf-8-sig")
    for source in (path, str(path), io.StringIO("".join(lines)), io.BytesIO(path.read_bytes()), lines):
        tagger = posseg.POSTokenizer()
        tagger.load_userdict(source)
        assert tagger.lcut("东西快线") == [pair("东西快线", "ns")]
    tokenizer = jieba.Tokenizer(path)
    with pytest.raises(FileNotFoundError):
        tokenizer.set_dictionary(tmp_path / "absent.txt")
    assert tokenizer.lcut("东西快线") == ["东西快线"]


@pytest.mark.parametrize("extract", [analyse.extract_tags, analyse.textrank])
def test_keywords_have_jiebas_shapes(extract):
    weighted = extract(NEWS, topK=3, withWeight=True)
    assert [(type(word), type(weight)) for word, weight in weighted] == [(str, float)] * 3
    assert extract(NEWS, 3) == [word for word, _ in weighted] == extract(NEWS, None)[:3]
    assert set(extract(NEWS, allowPOS=("nr", "nt"), withFlag=True)) == {pair("佐力药业", "nt"), pair("王小明", "nr")}
    assert all(isinstance(word, str) for word in extract(NEWS, allowPOS=(), withFlag=True))


def test_an_extractor_takes_weights_stop_words_and_a_tokenizer(tokenizer, tmp_path):
    (tmp_path / "idf.txt").write_text("医院 100\n胶囊 1\n公告 1\n", encoding="utf-8")
    (tmp_path / "stop.txt").write_text("医院\n", encoding="utf-8")
    extractor = analyse.TFIDF(tmp_path / "idf.txt")
    assert extractor.extract_tags(NEWS, 1) == ["医院"]
    extractor.set_stop_words(tmp_path / "stop.txt")
    assert "医院" not in extractor.extract_tags(NEWS) and "医院" in analyse.extract_tags(NEWS)
    tokenizer.add_word("胶囊销量")
    extractor.tokenizer = tokenizer
    assert "胶囊销量" in extractor.extract_tags(NEWS)
