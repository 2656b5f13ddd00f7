import math
import pickle

import pytest
from nltp import LTP, Idf, StopWords, term_of

NEWS = "佐力药业发布公告称，公司的乌灵胶囊销量增长。佐力药业表示，乌灵胶囊今年将进入更多医院。"


def terms(tokens):
    return [token.term for token in tokens]


def has_phrase(ltp, article, query):
    index = {(token.term, token.position) for token in ltp.tokenize(article)}
    phrase = ltp.tokenize(query, mode="query")
    return any(all((t.term, t.position + shift) in index for t in phrase) for shift in range(len(article)))


def test_terms_are_folded_and_offsets_are_the_originals(ltp):
    text = "😀 𠮷，臺灣的ＩＰＨＯＮＥ！<br>"
    tokens = ltp.tokenize(text, mode="query")
    assert terms(tokens) == ["😀", "𠮷", "台湾", "的", "iphone"]
    assert [(token.position, token.position_length) for token in tokens] == [(0, 1), (1, 1), (2, 1), (4, 1), (5, 1)]
    for token in ltp.tokenize(text):
        assert text[token.start : token.end] == token.text and token.term == term_of(token.text)
    assert pickle.loads(pickle.dumps(tokens)) == tokens
    assert repr(tokens[2]) == "Token('臺灣', term='台湾', start=4, end=6, position=2, position_length=1)"


def test_a_phrase_is_found_however_the_article_is_cut(own_ltp):
    own_ltp.add_word("羽毛球拍", force=True)
    article = "他买了羽毛球拍和iPhone15。"
    for query in ["羽毛球", "羽毛球拍", "买了羽毛球", "球拍", "iphone 15", "買了"]:
        assert has_phrase(own_ltp, article, query), query
    assert not has_phrase(own_ltp, article, "买了球拍")
    assert own_ltp.cut_for_search("羽毛球拍。") == ["羽毛", "毛球", "球拍", "羽毛球", "毛球拍", "羽毛球拍"]


def test_a_batch_gives_what_its_texts_give_alone(ltp):
    texts = [NEWS, "", "……", " " * 70_000 + "北京", "他叫汤姆。"]
    for call in (ltp.tokenize, ltp.cut_for_search, ltp.keywords):
        assert call(texts) == call(iter(texts)) == [call(text) for text in texts]
        assert call("") == call([]) == []


@pytest.mark.parametrize(("model", "scheme"), [("small", "ltp"), ("small", "ud"), ("fast", "ltp"), ("fast", "pku")])
@pytest.mark.parametrize("method", ["tfidf", "textrank"])
def test_keywords_keep_names_whole(model, scheme, method):
    found = {keyword.text: keyword for keyword in LTP(model, scheme=scheme).keywords(NEWS, method=method)}
    assert found["佐力药业"].spans == [(0, 4), (22, 26)]
    assert not found.keys() & {"药业", "表示", "的", "，"}
    assert [k.score for k in found.values()] == sorted((k.score for k in found.values()), reverse=True)


def test_keywords_take_own_weights_stop_words_and_tags(ltp):
    text = "医院需要电脑，醫院购买软件。"
    found = ltp.keywords(text, idf={"医院": 1, "电脑": 8, "軟件": 4}, tags="n")
    assert [(k.text, k.score, k.pos) for k in found] == [("电脑", 2, "n"), ("软件", 1, "n"), ("医院", 0.5, "n")]
    assert found[2].spans == [(0, 2), (7, 9)]
    assert {k.text for k in ltp.keywords(text, stop_words=["醫院"])} == {"需要", "电脑", "购买", "软件"}
    assert {k.text for k in ltp.keywords(text, stop_words=StopWords() | ["醫院"])} == {"电脑", "购买", "软件"}
    assert ltp.keywords(text, 1) == ltp.keywords(text, None)[:1]


def test_keywords_of_documents(ltp):
    assert ltp.keywords(ltp.analyze(NEWS)) == ltp.keywords(NEWS)
    assert ltp.keywords(ltp.analyze([NEWS, ""])) == ltp.keywords([NEWS, ""])
    untagged = ltp.analyze("医院购买软件", tasks=[])
    assert {k.text for k in ltp.keywords(untagged)} == {"医院", "购买", "软件"}
    with pytest.raises(ValueError, match="pos task"):
        ltp.keywords(untagged, tags=["n"])


def test_fitted_weights_are_saved_and_read(ltp, tmp_path):
    texts = ["医院购买软件。", "醫院购买电脑。", "医院下班了，医院关门了。"]
    idf = ltp.fit_idf(iter(texts), min_documents=2)
    assert idf.to_dict() == pytest.approx({"医院": math.log(4 / 3), "购买": math.log(4 / 2)})
    idf.save(tmp_path / "idf.txt")
    assert Idf(tmp_path / "idf.txt").to_dict() == pickle.loads(pickle.dumps(idf)).to_dict() == idf.to_dict()
    assert Idf().weight("中国") < Idf().weight("胶囊")


@pytest.mark.parametrize(
    "content",
    [
        "医院 1.5\nNew York 2".encode(),
        "\ufeff权重表\r\n\r\nword,idf\r\n医院,1.5\r\n,\r\nNew York,2\r\n".encode(),
        '"医院";"1,5"\r"NEW YORK";2\r'.encode(),
        "医院\t1.5\t\nNew York\t2\t\n".encode("utf-16"),
    ],
)
def test_weights_are_read_as_they_are_saved(content, tmp_path):
    (tmp_path / "idf.txt").write_bytes(content)
    assert Idf(tmp_path / "idf.txt").to_dict() == {"医院": 1.5, "new york": 2}


def test_stop_words_are_read_as_they_are_saved(tmp_path):
    (tmp_path / "stop.txt").write_bytes('\ufeffThe \r\n\r\n我們\r\n"这个",那个\r\n'.encode())
    assert list(pickle.loads(pickle.dumps(StopWords(tmp_path / "stop.txt")))) == ["the", "我们", "这个", "那个"]


def test_bad_input_names_its_cause(ltp, tmp_path):
    (tmp_path / "idf.txt").write_text("医院 1.5\n电脑\n", encoding="utf-8")
    (tmp_path / "gbk.txt").write_text("我们\n", encoding="gbk")
    for call, kind, message in [
        (lambda: ltp.tokenize("好", mode="search"), ValueError, "index or query"),
        (lambda: ltp.tokenize(["好", None]), TypeError, "item 1"),
        (lambda: ltp.keywords(None), TypeError, "NoneType"),
        (lambda: ltp.keywords("好", method="lda"), ValueError, "tfidf or textrank"),
        (lambda: ltp.keywords("好", -1), ValueError, "top"),
        (lambda: ltp.keywords("好", idf={"好": math.nan}), ValueError, "finite"),
        (lambda: ltp.keywords("好", idf=tmp_path / "idf.txt"), ValueError, "line 2"),
        (lambda: ltp.keywords("好", stop_words=tmp_path / "gbk.txt"), ValueError, "not UTF-8"),
        (lambda: ltp.keywords("好", stop_words="absent.txt"), FileNotFoundError, "absent.txt"),
        (lambda: ltp.fit_idf([]), ValueError, "at least one"),
        (lambda: ltp.fit_idf("医院"), TypeError, "str"),
    ]:
        with pytest.raises(kind, match=message):
            call()


def test_the_fingerprint_follows_the_model_and_the_dictionary(ltp, own_ltp, model_folder):
    assert ltp.fingerprint == LTP(model_folder, threads=1).fingerprint != LTP(scheme="pku").fingerprint
    own_ltp.add_words(["东西快线", "云计算"])
    other = LTP()
    other.add_words(["云计算", "国企", "东西快线"])
    assert len({ltp.fingerprint, own_ltp.fingerprint, other.fingerprint}) == 3
    other.remove_word("国企")
    assert other.fingerprint == own_ltp.fingerprint
    other.add_word("云计算", force=True)
    assert other.fingerprint != own_ltp.fingerprint
