import base64
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from guarantees import assert_well_formed
from nltp import pickling


def test_an_entry_is_one_word_with_its_labels_and_the_parsers_see_it(own_ltp):
    text = "我们明天坐南北慢线去机场。"
    own_ltp.add_word("南北慢线", pos="nz", entity="Line")
    document = own_ltp.analyze(text)
    assert_well_formed(text, document)
    (word,) = [word for word in document.words if word.text == "南北慢线"]
    assert (word.pos, word.head.text, word.deprel) == ("nz", "坐", "VOB")
    assert [(entity.label, entity.words) for entity in document.entities] == [("Line", [word])]


@pytest.mark.parametrize("entry", ["Pixel 9 Pro", "你好！明天", "3.5寸盘", "哈利·波特与“火”"])
def test_an_entry_may_hold_letters_digits_spaces_and_stops(own_ltp, entry):
    own_ltp.add_word(entry)
    document = own_ltp.analyze(f"他买了{entry}之后很高兴。")
    assert len(document.sentences) == 1 and entry in [word.text for word in document.words]


def test_an_entry_cuts_no_number_or_latin_word(own_ltp):
    own_ltp.add_words(["8元", "cat"])
    assert {"128", "category"} <= set(own_ltp.cut("这个category的东西卖128元"))


def test_the_model_chooses_between_crossing_entries(own_ltp):
    own_ltp.add_words(["发展中", "中国"])
    assert "中国" in own_ltp.cut("我们要大力发展中国的经济。")
    own_ltp.add_words(["人才", "才能"])
    assert "人才" in own_ltp.cut("这些优秀人才能不能留下来？")


def test_an_entry_survives_the_cuts_of_a_long_sentence(own_ltp):
    own_ltp.add_word("山的那边的海")
    assert own_ltp.cut("看山的那边的海" * 200).count("山的那边的海") == 200


def test_an_entry_can_be_removed(own_ltp, ltp):
    own_ltp.add_word("叫汤", force=True)
    assert "叫汤" in own_ltp.cut("他叫汤姆") and "叫汤" not in ltp.cut("他叫汤姆")
    assert own_ltp.remove_word("叫汤") and not own_ltp.remove_word("叫汤")
    assert own_ltp.analyze("他叫汤姆") == ltp.analyze("他叫汤姆")


def test_a_file_is_read_whole_or_not_at_all(own_ltp, tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes("叫汤 3 nz\n".encode() + "外衣".encode("gb18030"))
    with pytest.raises(ValueError, match=r"words.txt, line 2: the file is not UTF-8"):
        own_ltp.init_dict(path)
    assert "叫汤" not in own_ltp.cut("他叫汤姆")
    path.write_text("叫汤 3 nz force\r\n\r\n", encoding="utf-8-sig")
    own_ltp.init_dict(path)
    assert own_ltp.analyze("他叫汤姆").words[1].pos == "nz"
    with pytest.raises(FileNotFoundError, match="absent.txt"):
        own_ltp.init_dict(tmp_path / "absent.txt")


def test_one_bad_entry_refuses_the_whole_list(own_ltp):
    with pytest.raises(ValueError, match="empty or only white space"):
        own_ltp.add_words(["叫汤", " "])
    assert not own_ltp.remove_word("叫汤")


def test_a_tag_in_place_of_the_frequency_is_not_ignored(own_ltp):
    with pytest.raises(TypeError, match="write pos='ns'"):
        own_ltp.add_word("叫汤", "ns")


def test_entries_survive_pickling_and_moving(own_ltp):
    own_ltp.add_word("叫汤", pos="x", entity="Soup", force=True)
    own_ltp.add_split(["北", "京"])
    text = "北京的他叫汤姆"
    expected = own_ltp.analyze(text)
    assert pickle.loads(pickle.dumps(own_ltp)).analyze(text) == own_ltp.to("cpu:0").analyze(text) == expected


def test_entries_may_be_added_while_other_threads_analyse(own_ltp):
    def add_and_find(number):
        word = f"第{number}号的门"
        own_ltp.add_word(word)
        return word in own_ltp.cut(f"请打开{word}再进去")

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(add_and_find, range(200)))


def test_an_entry_yields_to_a_sure_word_unless_forced(own_ltp):
    text = "我们支持这项计划。"
    own_ltp.add_word("项计")
    assert "计划" in own_ltp.cut(text)
    own_ltp.add_word("项计", force=True)
    assert "项计" in own_ltp.cut(text)


def test_an_entry_leaves_a_longer_name_whole_unless_forced(own_ltp):
    def names():
        return [(entity.text, entity.label) for entity in own_ltp.analyze("招商证券股份有限公司比招商大。").entities]

    own_ltp.add_word("招商", entity="Brand")
    assert names() == [("招商证券股份有限公司", "Ni"), ("招商", "Brand")]
    own_ltp.add_word("招商", entity="Brand", force=True)
    assert names().count(("招商", "Brand")) == 2


def test_a_split_and_a_forbidden_word_are_entries(own_ltp):
    own_ltp.add_split(["中", "将"])
    own_ltp.forbid_word("北京")
    assert own_ltp.cut("北京的中将") == ["北", "京", "的", "中", "将"]
    assert own_ltp.cut("其中将有变化")[:2] == ["其中", "将"]
    assert own_ltp.remove_word("北京") and own_ltp.remove_word("中将")
    with pytest.raises(ValueError, match="two parts"):
        own_ltp.add_split("中将")


def test_a_pickle_of_the_first_release_opens_with_its_entries_forced():
    # LTP(threads=1), after add_word("京下", pos="x")
    saved = base64.b64decode(
        "gASVlAAAAAAAAACMCG5sdHAubHRwlIwDTFRQlJOUKYGUfZQojAZfbW9kZWyUjAdwYXRobGlilIwJUG9zaXhQYXRolJOUjAVzbWFsbJSFlFKU"
        "jAdfc2NoZW1llIwDbHRwlIwIX3RocmVhZHOUSwGMB19lbmdpbmWUXZSMBuS6rOS4i5SMAXiUToeUYYwHX2RldmljZZSMBGF1dG+UdWIu"
    )
    words = pickle.loads(saved).analyze("北京下雪了").words
    assert (words[1].text, words[1].pos) == ("京下", "x")


def test_unpickled_models_do_not_share_changes(own_ltp):
    own_ltp.add_word("京下", force=True)
    first, second = (pickle.loads(pickle.dumps(own_ltp)) for _ in range(2))
    assert first.remove_word("京下") and "京下" in second.cut("北京下雪")
    assert "京下" not in pickle.loads(pickle.dumps(first)).cut("北京下雪")
    assert "京下" in pickle.loads(pickle.dumps(own_ltp)).cut("北京下雪")


def openings_and_fillings():
    return pickling._opened.cache_info().misses, pickling._filled.cache_info().misses


@pytest.mark.skipif("forkserver" not in multiprocessing.get_all_start_methods(), reason="needs forkserver")
def test_a_pool_opens_the_model_once_and_sees_later_entries(own_ltp):
    texts = [f"第{number}天北京下雪" for number in range(20)]
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        for word in ("京下", "天北"):
            own_ltp.add_word(word, force=True)
            assert list(pool.map(own_ltp.cut, texts)) == own_ltp.cut(texts)
        assert pool.submit(openings_and_fillings).result() == (1, 2)
