"""Rust, C++ and Java give Python's results and Python's errors."""

import importlib
import json
import shutil
from functools import cache

import pytest
from nltp import _native

from .bindings import Refusal, python
from .builds import ROOT
from .texts import AWKWARD, GIVEN_WORDS, ORDINARY


@pytest.fixture(scope="module", params=["rust", "cpp", "java"])
def binding(request):
    return importlib.import_module(f".bindings.{request.param}", __package__)


def new_model(binding, model="small", scheme="ltp", device="cpu", threads=None):
    return binding.Model(str(model), scheme, device, threads)


shared_model = cache(new_model)


def in_code_points(value, text, binding):
    """`value` with its offsets converted, and without null or empty fields, which languages spell differently."""
    if isinstance(value, list):
        return [in_code_points(item, text, binding) for item in value]
    if not isinstance(value, dict):
        return value
    encoded, unit = text.encode(binding.ENCODING), len(" ".encode(binding.ENCODING))
    fields = {name: in_code_points(item, text, binding) for name, item in value.items() if item not in (None, [])}
    offsets = fields.keys() & {"start", "end"}
    return fields | {name: len(encoded[: fields[name] * unit].decode(binding.ENCODING)) for name in offsets}


def assert_same_documents(binding, call, **options):
    ours, pythons = (
        [in_code_points(document, document["text"], side) for document in call(shared_model(side, **options))]
        for side in (binding, python)
    )
    assert ours == pythons


def test_one_text(binding):
    assert_same_documents(binding, lambda model: [model.analyze(text) for text in AWKWARD])


@pytest.mark.parametrize("tasks", [None, [], ["pos"], ["ner"], ["dep"], ["sdp"], ["srl"], ["srl", "seg", "pos"]])
def test_tasks(binding, tasks):
    assert_same_documents(binding, lambda model: model.analyze_batch(AWKWARD[:-1], tasks, True))


def test_unsplit_texts(binding):
    assert_same_documents(binding, lambda model: model.analyze_batch(AWKWARD, None, False))


def test_empty_batches(binding):
    assert shared_model(binding).analyze_batch([], None, True) == shared_model(binding).analyze_words([], None) == []


@pytest.mark.parametrize("tasks", [None, ["dep"]])
def test_given_words(binding, tasks):
    assert_same_documents(binding, lambda model: model.analyze_words(GIVEN_WORDS, tasks))


@pytest.mark.parametrize("options", [{}, {"scheme": "pku", "threads": 1}, {"scheme": "ud", "threads": 3}])
def test_options(binding, options):
    assert shared_model(binding, **options).describe() == shared_model(python, **options).describe()
    assert_same_documents(binding, lambda model: [model.analyze(ORDINARY)], **options)


def test_model_folder(binding, tmp_path):
    folder = shutil.copytree(ROOT / "models" / "small", tmp_path / "模型")
    assert_same_documents(binding, lambda model: [model.analyze(ORDINARY)], model=folder)


def test_values_and_now(binding, tmp_path):
    manifest, network = _native.model_files("small")
    content = json.loads(manifest)
    content["schemes"].setdefault("detailed", content["schemes"]["ltp"])
    for name, data in _native.seal(json.dumps(content), network):
        (tmp_path / name).write_bytes(data)
    options = {"model": tmp_path, "scheme": "detailed"}
    texts = ["😀昨天以-1.2亿元买了约15万辆车。每股0.07元，12月28日起等了3至5天，涨了0%。", "两小时前，近日", "昨天"]
    nows = ["2025-03-01", "2025-03-01T09:30", ""]
    assert_same_documents(binding, lambda model: model.analyze_dated(texts, nows), **options)
    ours, pythons = (shared_model(side, **options).stream_dated(texts, nows) for side in (binding, python))
    assert ours == pythons and '"value":"2025-03-01T07:30"' in ours[1]


def test_cut(binding):
    assert [shared_model(binding).cut(text) for text in AWKWARD] == [shared_model(python).cut(text) for text in AWKWARD]


def test_stream_of_several_batches(binding):
    texts = [f"第{index}句" + " " * 20_000 for index in range(12)]
    ours, pythons = (shared_model(side, scheme="pku", threads=1).stream(texts) for side in (binding, python))
    assert ours == pythons


@pytest.mark.parametrize(("max_length", "hard_wrapped"), [(None, False), (8, False), (None, True)])
def test_sentences(binding, max_length, hard_wrapped):
    for text in AWKWARD:
        spans = in_code_points(binding.sentences(text, max_length, hard_wrapped), text, binding)
        assert all(span.pop("text", None) in (None, text[span["start"] : span["end"]]) for span in spans)
        assert spans == python.sentences(text, max_length, hard_wrapped)


@pytest.mark.parametrize("batch", [AWKWARD, GIVEN_WORDS], ids=["texts", "words"])
def test_stages(binding, batch):
    model, reference = shared_model(binding), shared_model(python)
    stages = model.stages(batch, model)
    assert reference.stages(batch, reference) == {"seg": stages["seg"], "pos": stages["pos"]}

    documents = (
        reference.analyze_batch(batch, None, False) if batch is AWKWARD else reference.analyze_words(batch, None)
    )
    for index, document in enumerate(documents):
        [sentence] = document["sentences"] or [{"words": [], "entities": [], "edges": [], "frames": []}]
        words = enumerate(sentence["words"])
        tree = [{"dependent": at, "head": word["head"], "label": word["deprel"]} for at, word in words]
        expected = [sentence["entities"], tree, sentence["edges"], sentence["frames"]]
        found = [stages[task][index] for task in ("ner", "dep", "sdp", "srl")]
        assert in_code_points(found, document["text"], binding) == in_code_points(expected, document["text"], python)


def test_dictionary(binding, tmp_path):
    text = "𠮷田坐东西快线去拿外衣。"
    path = tmp_path / "词典.txt"
    path.write_text("去拿外衣 5 v\n", encoding="utf-8")

    def history(side):
        model = new_model(side)
        model.add_words(["东西快线"], "ns", "Ns", "prefer")
        model.add_words(["𠮷田坐"], None, None, "force")
        model.init_dict(str(path))
        assert model.cut(text) == ["𠮷田坐", "东西快线", "去拿外衣", "。"]
        before = model.analyze(text)
        assert [model.remove_word("𠮷田坐"), model.remove_word("𠮷田坐")] == [True, False]
        return in_code_points([before, model.analyze(text)], text, side)

    assert history(binding) == history(python)


@pytest.mark.parametrize(
    ("word", "effect", "words"),
    [
        ("京下", "prefer", "北京 下雪 了"),
        ("京下", "force", "北 京下 雪 了"),
        ("北 京", "split", "北 京 下雪 了"),
        ("北京", "forbid", "北 京 下雪 了"),
    ],
)
def test_effects(binding, word, effect, words):
    for model in (new_model(binding), new_model(python)):
        model.add_words([word], None, None, effect)
        assert model.cut("北京下雪了") == words.split()


def model_with_manifest(side, folder, manifest):
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return new_model(side, model=folder)


def dictionary_of(side, folder, content):
    (folder / "words.txt").write_bytes(content)
    shared_model(side).init_dict(str(folder / "words.txt"))


MISTAKES = {
    "missing model": ("NotFound", lambda side, folder: new_model(side, model=folder / "没有")),
    "damaged model": ("InvalidModel", lambda side, folder: model_with_manifest(side, folder, [])),
    "newer model": ("InvalidModel", lambda side, folder: model_with_manifest(side, folder, {"format": 999})),
    "unknown scheme": ("InvalidInput", lambda side, _: new_model(side, scheme="𠮷")),
    "unknown device": ("InvalidInput", lambda side, _: new_model(side, device="tpu")),
    "missing GPU": ("Runtime", lambda side, _: new_model(side, device="cuda:99")),
    "too many threads": ("InvalidInput", lambda side, _: new_model(side, threads=5000)),
    "task of another scheme": (
        "InvalidInput",
        lambda side, _: shared_model(side, scheme="pku", threads=1).analyze_batch([ORDINARY], ["srl"], True),
    ),
    "blank word": ("InvalidInput", lambda side, _: shared_model(side).analyze_words([["好"], ["的", " "]], None)),
    "foreign hidden": (
        "InvalidInput",
        lambda side, _: shared_model(side).stages([ORDINARY], shared_model(side, scheme="pku", threads=1)),
    ),
    "blank entry": ("InvalidInput", lambda side, _: shared_model(side).add_words(["好", ""], None, None, "prefer")),
    "empty tag": ("InvalidInput", lambda side, _: shared_model(side).add_words(["😀"], "", None, "force")),
    "split of a number": ("InvalidInput", lambda side, _: shared_model(side).add_words(["1 2"], None, None, "split")),
    "missing dictionary": ("NotFound", lambda side, folder: shared_model(side).init_dict(str(folder / "没有"))),
    "folder as dictionary": ("Io", lambda side, folder: shared_model(side).init_dict(str(folder))),
    "dictionary not in UTF-8": ("InvalidInput", lambda side, folder: dictionary_of(side, folder, b"ok\n\xff\xff\n")),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_errors(binding, mistake, tmp_path):
    kind, make = MISTAKES[mistake]
    refusals = []
    for side in (binding, python):
        with pytest.raises(Refusal) as caught:
            make(side, tmp_path)
        refusals.append(caught.value)
    assert refusals[0] == refusals[1]
    assert refusals[0].kind == kind
