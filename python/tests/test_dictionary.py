import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from guarantees import assert_well_formed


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
    own_ltp.add_word("叫汤")
    assert "叫汤" in own_ltp.cut("他叫汤姆") and "叫汤" not in ltp.cut("他叫汤姆")
    assert own_ltp.remove_word("叫汤") and not own_ltp.remove_word("叫汤")
    assert own_ltp.analyze("他叫汤姆") == ltp.analyze("他叫汤姆")


def test_a_file_is_read_whole_or_not_at_all(own_ltp, tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes("叫汤 3 nz\n".encode() + "外衣".encode("gb18030"))
    with pytest.raises(ValueError, match=r"words.txt, line 2: the file is not UTF-8"):
        own_ltp.init_dict(path)
    assert "叫汤" not in own_ltp.cut("他叫汤姆")
    path.write_text("叫汤 3 nz\r\n\r\n", encoding="utf-8-sig")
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
    own_ltp.add_word("叫汤", pos="x", entity="Soup")
    expected = own_ltp.analyze("他叫汤姆")
    assert (
        pickle.loads(pickle.dumps(own_ltp)).analyze("他叫汤姆") == own_ltp.to("cpu:0").analyze("他叫汤姆") == expected
    )


def test_entries_may_be_added_while_other_threads_analyse(own_ltp):
    def add_and_find(number):
        word = f"第{number}号的门"
        own_ltp.add_word(word)
        return word in own_ltp.cut(f"请打开{word}再进去")

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(add_and_find, range(200)))
