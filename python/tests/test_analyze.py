import copy
import itertools
import json
import pickle

import nltp
import pandas
import pytest
from guarantees import SAMPLES, assert_well_formed
from nltp import LTP

EXAMPLE = "他叫汤姆去拿外衣。"


def test_the_example_sentence_gets_all_six_layers(ltp):
    (sentence,) = ltp.analyze(EXAMPLE).to_dict()["sentences"]
    assert [word["text"] for word in sentence["words"]] == ["他", "叫", "汤姆", "去", "拿", "外衣", "。"]
    assert [word["pos"] for word in sentence["words"]] == ["r", "v", "nh", "v", "v", "n", "wp"]
    assert sentence["words"][0] == {"text": "他", "start": 0, "end": 1, "pos": "r", "head": 1, "deprel": "SBV"}
    assert sentence["words"][1]["head"] is None
    assert sentence["entities"] == [{"label": "Nh", "text": "汤姆", "start": 2, "end": 4, "words": [2, 3]}]
    assert {"dependent": 0, "head": 1, "label": "AGT"} in sentence["edges"]
    assert sentence["frames"][0]["predicate"] == 1
    assert sentence["frames"][0]["arguments"][0] == {"label": "A0", "text": "他", "start": 0, "end": 1, "words": [0, 1]}


def test_attributes_say_what_the_dict_says(ltp):
    text = "𠮷先生来了。" + EXAMPLE
    document = ltp.analyze(text)
    assert [sentence.text for sentence in document.sentences] == ["𠮷先生来了。", EXAMPLE]
    assert document.words == [word for sentence in document.sentences for word in sentence.words]
    for sentence, plain in zip(document.sentences, document.to_dict()["sentences"], strict=True):
        assert [(w.text, w.start, w.end, w.pos, w.head and w.head.index, w.deprel) for w in sentence.words] == [
            tuple(word.values()) for word in plain["words"]
        ]
        assert [text[a.start : a.end] for f in sentence.frames for a in f.arguments] == [
            a["text"] for f in plain["frames"] for a in f["arguments"]
        ]
        assert sentence.root.subtree == sentence.words
        assert all(child.head == word for word in sentence.words for child in word.children)
    assert text[document.entities[-1].start : document.entities[-1].end] == "汤姆"
    assert repr(ltp.analyze(EXAMPLE)) == "Document('他叫汤姆去拿外衣。', sentences=1, words=7)"


@pytest.mark.parametrize("marker", ["（三）", "12. ", "二、", "①"])
def test_a_list_marker_hangs_on_the_root_and_changes_nothing_else(ltp, marker):
    plain, listed = (ltp.analyze(text).sentences[0] for text in (EXAMPLE, marker + EXAMPLE))
    assert_well_formed(marker + EXAMPLE, ltp.analyze(marker + EXAMPLE))
    assert (listed.root.text, listed.root.children[0].deprel) == (plain.root.text, "ADV")
    assert [w.deprel for w in listed.words[-len(plain.words) :]] == [w.deprel for w in plain.words]
    assert [e.dependent.text for e in listed.edges if e.head is None] == [plain.root.text]
    (given,) = ltp.analyze_words([[word.text for word in listed.words]])[0].sentences
    assert [w.deprel for w in given.words] == [w.deprel for w in listed.words]


@pytest.mark.parametrize("marker", ["1.", "2．", "12."])
def test_a_number_and_its_stop_are_one_marker_as_in_the_corpus(ltp, marker):
    first = ltp.analyze(marker + "注意休息，避免劳累。").words[0]
    assert (first.text, first.pos) == (marker, "m")


def test_a_document_pickles_and_reads_its_own_json(ltp):
    document = ltp.analyze("😀" + SAMPLES[2])
    assert (
        pickle.loads(pickle.dumps(document)) == copy.deepcopy(document) == nltp.Document(document.to_json()) == document
    )
    assert json.loads(document.to_json()) == document.to_dict()


def test_keys_of_other_tasks_are_absent(ltp):
    (sentence,) = ltp.analyze(EXAMPLE, tasks=["ner"]).to_dict()["sentences"]
    assert list(sentence) == ["start", "end", "words", "entities"]
    assert list(sentence["words"][0]) == ["text", "start", "end"]


@pytest.mark.parametrize("text", ["", " \t\r\n\u3000", "\ufeff\0"])
def test_blank_text_gives_empty_results(ltp, text):
    assert ltp.analyze(text).to_dict() == {"text": text, "sentences": []}
    assert ltp.analyze([text], split=False)[0].sentences == ltp.cut(text) == ltp.analyze([]) == []


def test_a_sentence_gets_the_same_result_alone_in_any_batch_and_with_any_threads(ltp):
    texts = [a[:cut] + b for a, b in itertools.product(SAMPLES, repeat=2) for cut in (3, 9, 99)]
    alone = [ltp.analyze(text) for text in texts]
    assert ltp.analyze(texts) == alone
    assert LTP(threads=1).analyze(texts[::-1]) == alone[::-1]
    assert LTP(threads=5).analyze(texts * 3) == alone * 3


@pytest.mark.parametrize("task", ["pos", "ner", "dep", "sdp", "srl"])
def test_a_task_gets_the_same_result_whichever_others_run(ltp, task):
    for part, whole in zip(ltp.analyze(SAMPLES, [task]), ltp.analyze(SAMPLES), strict=True):
        for some, every in zip(part.to_dict()["sentences"], whole.to_dict()["sentences"], strict=True):
            assert all(a.items() <= b.items() for a, b in zip(some.pop("words"), every["words"], strict=True))
            assert some.items() <= every.items()


@pytest.mark.parametrize("text", ["我们今天去公园散步，" * 150, "天气很好我们出去走走" * 150, "好" * 3000, "a" * 5000])
def test_a_sentence_longer_than_the_window_is_one_tree_and_one_graph(ltp, text):
    document = ltp.analyze(text)
    assert len(document.sentences) == 1
    assert_well_formed(text, document)


def test_a_long_text_of_many_lines_gives_what_its_lines_give(ltp):
    lines = SAMPLES * 150
    whole = ltp.analyze("\r\n".join(lines), ["seg"])
    assert [[word.text for word in sentence.words] for sentence in whole.sentences] == ltp.cut(SAMPLES) * 150
    assert all(whole.text[word.start : word.end] == word.text for word in whole.words[-50:])


def test_without_split_a_text_is_one_sentence(ltp):
    text = "下雨了。\n我们回家。"
    assert len(ltp.analyze(text).sentences) == 2
    assert len(ltp.analyze(text, split=False).sentences) == 1


def test_given_words_stay_as_they_are(ltp):
    sentences = [["他叫", "汤", "姆"], [], ["New York", "City", "3", ".", "5"], ["长" * 900, *["词"] * 500]]
    documents = ltp.analyze_words(sentences)
    assert [[word.text for word in document.words] for document in documents] == sentences
    for document in documents:
        assert_well_formed(document.text, document)
    assert ltp.analyze_words([ltp.cut(EXAMPLE)]) == [ltp.analyze(EXAMPLE)]
    with pytest.raises(ValueError, match="word 1 of sentence 0 is empty"):
        ltp.analyze_words([["他", " "]])
    with pytest.raises(TypeError, match="sentence 0 is str, not a list of words"):
        ltp.analyze_words(["他", "来"])


@pytest.mark.parametrize("batch", [tuple, iter, lambda texts: pandas.Series(texts, index=range(50, 58))])
def test_any_sequence_is_a_batch(ltp, batch):
    assert ltp.analyze(batch(SAMPLES)) == ltp.analyze(SAMPLES)


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        (["好", None], "item 1 is NoneType, not str"),
        (pandas.Series(["好", "好", float("nan")]), "item 2 is float, not str"),
        ("好".encode(), "the input is bytes"),
        (pandas.DataFrame({"text": ["好"]}), "the input is DataFrame"),
        (None, "the input is NoneType"),
    ],
)
def test_what_is_not_text_is_named(ltp, batch, message):
    with pytest.raises(TypeError, match=message):
        ltp.analyze(batch)


def test_a_call_of_several_rounds_gives_what_small_calls_give():
    ltp = LTP(threads=1)
    texts = [f"第{number}位客人，" + "他叫汤姆去拿外衣，" * (number % 50) + "好。再见。" for number in range(400)]
    tasks = ["dep"]
    assert sum(map(len, texts)) > 64 * 1024
    apart = [document for start in range(0, 400, 50) for document in ltp.analyze(texts[start : start + 50], tasks)]
    assert ltp.analyze(texts, tasks) == apart


def test_a_text_over_the_limit_is_refused(ltp):
    with pytest.raises(ValueError, match="text 1 has 134217729 bytes, over the limit of 134217728"):
        ltp.analyze(["好", " " * (2**27 + 1)])


def test_a_stream_is_lazy_ordered_and_loses_nothing_before_a_fault(ltp):
    endless = (f"第{number}号。" + " " * 500 for number in itertools.count())
    texts = [document.text.strip() for document in itertools.islice(ltp.stream(endless, ["seg"]), 300)]
    assert texts == [f"第{number}号。" for number in range(300)]
    stream = ltp.stream(["好", "", 3])
    assert [next(stream).text, next(stream).text] == ["好", ""]
    with pytest.raises(TypeError, match="item 2 is int"):
        next(stream)
    stream = ltp.stream(["好", " " * (2**27 + 1)])
    assert next(stream).text == "好"
    with pytest.raises(ValueError, match="over the limit"):
        next(stream)


def test_schemes_have_their_own_conventions_and_tasks():
    pku, ud = LTP(scheme="pku"), LTP(scheme="ud")
    assert [(word.text, word.pos) for word in pku.analyze("记者李明华报道").words[1:3]] == [
        ("李", "nr"),
        ("明华", "nr"),
    ]
    assert [(word.pos, word.deprel) for word in ud.analyze("他买了书。").words[:2]] == [
        ("PRON", "nsubj"),
        ("VERB", "root"),
    ]
    assert (pku.tasks, ud.tasks) == (["seg", "pos", "ner"], ["seg", "pos", "ner", "dep"])
    with pytest.raises(ValueError, match='"pku" has no dep task; use the scheme "detailed" or "ltp" or "ud"'):
        pku.analyze("好", ["dep"])


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"scheme": "ctb"}, ValueError, 'no scheme "ctb"; it has detailed, ltp, pku, ud'),
        ({"device": "tpu"}, ValueError, 'unknown device "tpu"'),
        ({"device": "cuda:99"}, RuntimeError, "cuda:99 was asked for, but nltp finds"),
        ({"threads": 0}, ValueError, "threads must be"),
        ({"threads": 10**6}, ValueError, "threads must be"),
        ({"sheme": "ud"}, TypeError, "'sheme'"),
    ],
)
def test_a_bad_option_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        LTP(**arguments)


def test_an_unknown_task_is_named(ltp):
    with pytest.raises(ValueError, match='unknown task "parse"'):
        ltp.analyze("好", ["parse"])
