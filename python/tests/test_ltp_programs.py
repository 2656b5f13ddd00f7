"""Programs written for LTP 4.1 and 4.2."""

import pytest
from guarantees import SAMPLES
from nltp import LTP, StnSplit, __version__

S = "他叫汤姆去拿外衣。"
WORDS = ["他", "叫", "汤姆", "去", "拿", "外衣", "。"]
TAGS = ["r", "v", "nh", "v", "v", "n", "wp"]


def test_the_staged_calls_have_ltps_shapes(ltp):
    words, hidden = ltp.seg([S, ""])
    assert words == [WORDS, []]
    assert ltp.pos(hidden) == [TAGS, []]
    assert ltp.ner(hidden) == [[("Nh", 2, 2)], []]
    assert ltp.ner(hidden, as_entities=False)[0] == ["O", "O", "S-Nh", "O", "O", "O", "O"]
    roles = ltp.srl(hidden)[0]
    assert len(roles) == 7 and roles[0] == [] and roles[1][:2] == [("A0", 0, 0), ("A1", 2, 2)]
    assert ltp.srl(hidden, keep_empty=False)[0][0] == (1, roles[1])
    arcs = ltp.dep(hidden)[0]
    assert arcs[:3] == [(1, 2, "SBV"), (2, 0, "HED"), (3, 2, "DBL")] and ltp.dep(hidden, fast=True)[0] == arcs
    assert ltp.dep(hidden, as_tuple=False) == ([[arc[1] for arc in arcs], []], [[arc[2] for arc in arcs], []])
    tree, graph = ltp.sdp(hidden, mode="tree")[0], ltp.sdp(hidden)[0]
    assert [arc[0] for arc in tree] == [1, 2, 3, 4, 5, 6, 7] and tree[:2] == [(1, 2, "AGT"), (2, 0, "Root")]
    assert set(tree) < set(graph) and graph == sorted(graph) == ltp.sdp(hidden, mode="graph")[0]
    assert ltp.sdp(hidden, graph=False)[0] == ltp.sdp(hidden, False)[0] == tree


def test_the_three_apis_agree(ltp):
    words, hidden = ltp.seg(SAMPLES)
    output, documents = ltp.pipeline(SAMPLES), ltp.analyze(SAMPLES, split=False)
    assert words == output.cws == [[word.text for word in document.words] for document in documents]
    assert ltp.pos(hidden) == output.pos == [[word.pos for word in document.words] for document in documents]
    assert ltp.sdp(hidden) == output.sdpg
    assert ltp.dep(hidden, as_tuple=False)[0] == [tree["head"] for tree in output.dep]
    assert ltp.ner(hidden) == [[(kind, first, last) for kind, _, first, last in found] for found in output.ner]


def test_given_words_come_back_unchanged(ltp):
    words, hidden = ltp.seg([["他叫", "汤姆"], WORDS], is_preseged=True)
    assert words == [["他叫", "汤姆"], WORDS] and [len(tags) for tags in ltp.pos(hidden)] == [2, 7]


def test_misuse_of_the_stages_is_explained(ltp, own_ltp):
    with pytest.raises(TypeError, match="the input is str, not a list of str"):
        ltp.seg(S)
    with pytest.raises(TypeError, match="the `hidden` that seg"):
        ltp.pos([S])
    with pytest.raises(ValueError, match="made by another model"):
        own_ltp.pos(ltp.seg([S])[1])


def test_the_pipeline_output_is_ordered_and_has_ltps_shapes(ltp):
    output = ltp.pipeline(S, tasks=["sdp", "ner", "cws", "srl"])
    assert list(output) == ["cws", "ner", "srl", "sdp"]
    assert output.cws == output["cws"] == output[0] == WORDS and output[:2] == output.to_tuple()[:2]
    assert output.ner == [("Nh", "汤姆", 2, 2)]
    frame = output.srl[0]
    assert (frame["index"], frame["predicate"], frame["arguments"][0]) == (1, "叫", ("A0", "他", 0, 0))
    assert output.sdp["head"][:2] == [2, 0] and output.sdp["label"][:2] == ["AGT", "Root"]
    assert output.pos is None and "pos" not in output
    assert ltp([S], ["cws"], return_dict=False) == ([WORDS],)
    assert list(ltp.pipeline([S])) == ["cws", "pos", "ner", "srl", "dep", "sdp", "sdpg"]
    with pytest.raises(ValueError, match="unknown task 'parse'"):
        ltp.pipeline(S, tasks=["cws", "parse"])


def test_raw_format_gives_tags(ltp):
    output = ltp.pipeline(S, tasks=["cws", "ner", "srl"], raw_format=True)
    assert output.ner == ["O", "O", "S-Nh", "O", "O", "O", "O"]
    assert output.srl[0] == ["O"] * 7 and output.srl[1][:3] == ["B-A0", "O", "B-A1"] and len(output.srl) == 7


def test_without_cws_the_input_is_words(ltp):
    assert ltp.pipeline(WORDS, tasks=["pos"]).pos == TAGS
    assert [len(tree["head"]) for tree in ltp.pipeline([["你", "好"], WORDS], tasks=["dep"]).dep] == [2, 7]
    with pytest.raises(TypeError, match="add 'cws'"):
        ltp.pipeline(S, tasks=["pos"])


def test_empty_and_long_input_is_kept(ltp):
    assert ltp.pipeline("").to_tuple() == ([], [], [], [], {"head": [], "label": []}, {"head": [], "label": []}, [])
    assert ltp.pipeline([]).cws == ltp.pipeline([], tasks=["pos"]).pos == []
    assert ltp.pipeline(["", "好 "], tasks=["cws"]).cws == [[], ["好"]]
    words = ltp.seg([S * 100], truncation=False)[0][0]
    assert "".join(words) == S * 100 and max(map(len, words)) < 5


@pytest.mark.parametrize(
    "arguments",
    [
        {"model": "LTP/small@main", "cache_dir": "unused", "force_download": True, "proxies": None},
        {"path": "tiny", "device": None, "local_files_only": True},
        {"pretrained_model_name_or_path": "LTP/small", "map_location": "cpu"},
    ],
)
def test_ltps_constructor_arguments_work(arguments):
    ltp = LTP(**arguments)
    assert ltp.to("cpu") is ltp.cpu() is ltp
    ltp.add_words(words=["汤姆去"], max_window=4)
    ltp.add_word("拿外衣", freq=2)
    assert ltp.seg([S])[0] == [["他", "叫", "汤姆去", "拿外衣", "。"]]
    with pytest.raises(RuntimeError, match="cuda:99"):
        ltp.cuda(99)
    assert ltp.device == "cpu"


def test_ltps_module_calls_are_accepted(ltp):
    assert ltp.eval() is ltp.half() is ltp.float() is ltp
    assert (ltp.name, ltp.version) == ("small", __version__)


def test_a_folder_of_ltps_own_weights_is_explained(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(FileNotFoundError, match='LTP\'s models.*Use "small"'):
        LTP(str(tmp_path))


def test_the_splitters_give_one_flat_list():
    texts = ["汤姆病了。他吃了2.5片药……", "Fine. 他说：“好。走吧。”"]
    expected = ["汤姆病了。", "他吃了2.5片药……", "Fine.", "他说：“好。走吧。”"]
    assert LTP.sent_split(texts) == StnSplit().batch_split(texts, threads=2) == expected
    assert LTP.sent_split(["Fine. 好。好"], flag="zh") == ["Fine. 好。", "好"]
    assert LTP.sent_split(["好" * 7], limit=3) == ["好好好", "好好好", "好"]
    splitter = StnSplit()
    splitter.zh_quote_as_entity = False
    assert splitter.split("他说：“好。走吧。”") == ["他说：“好。", "走吧。”"]
