"""The `fast` model, and the short path from texts to words."""

import gc
import pickle

import pytest
from guarantees import SAMPLES, visible
from hypothesis import given, strategies
from nltp import LTP, _native
from nltp.train import Recipe, Run
from toy_corpus import write_corpora, write_recipe

TEXTS = strategies.lists(strategies.sampled_from([*"".join(SAMPLES)]) | strategies.characters(codec="utf-8"))


@pytest.fixture(scope="module")
def fast():
    return LTP("fast")


@given(TEXTS.map("".join))
def test_cut_gives_the_documents_words_alone_and_in_any_batch(fast, text):
    words = [word.text for word in fast.analyze(text).words]
    assert fast.cut(text) == fast.cut([*SAMPLES, text, ""])[-2] == words
    assert visible("".join(words)) == visible(text) and gc.isenabled()


def test_words_that_differ_only_in_their_last_bytes_stay_apart(fast):
    words = ["q" * length + last for length in range(20) for last in "ab"]
    assert fast.cut(" ".join(words)) == words == [word for [word] in fast.cut(words)]


def test_it_has_words_and_tags_in_two_schemes_and_both_scripts(fast):
    assert (fast.name, fast.tasks) == ("fast", ["seg", "pos"])
    simplified, traditional = fast.pipeline(["我们学习经济。", "我們學習經濟。"]).pos
    assert simplified == traditional == ["r", "v", "n", "wp"]
    assert LTP("fast", scheme="pku").pipeline("记者李明华报道").cws == ["记者", "李", "明华", "报道"]
    with pytest.raises(ValueError, match="no ner task"):
        fast.analyze("北京", ["ner"])
    assert LTP("tiny").name == LTP("legacy").name == "small"


def test_it_keeps_a_dictionary_and_pickles():
    fast = LTP("fast")
    fast.add_word("叫汤", pos="nz", force=True)
    assert pickle.loads(pickle.dumps(fast)).pipeline("他叫汤姆").pos[1] == "nz"


def test_it_can_be_fine_tuned(fast, tmp_path):
    write_corpora(tmp_path)
    (tmp_path / "terms.txt").write_text("熊猫吃 竹子\n", "utf-8")
    corpora = [{"files": ["terms.txt"], "format": "words", "heads": ["ltp_seg"]}]
    changes = {"encoder": None, "start_from": "fast", "train": corpora, "dev": []}
    recipe = Recipe.read(write_recipe(tmp_path, "tuned", {"steps": 20, "rate": 0.002}, **changes))
    Run(recipe, tmp_path, tmp_path / "work").train(tmp_path / "tuned")
    assert LTP(tmp_path / "tuned").cut("熊猫吃竹子") == ["熊猫吃", "竹子"] != fast.cut("熊猫吃竹子")


def test_the_shipped_files_are_whole_and_small_enough(request):
    folder = request.config.rootpath / "models" / "fast"
    assert _native.model_files(folder) == _native.model_files("fast")
    assert sum(file.stat().st_size for file in folder.iterdir()) < 6e6
