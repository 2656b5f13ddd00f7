"""The CPU engine against the eager network, on scores, with untrained networks of awkward sizes."""

import json
import random
import re

import pytest
import torch
from guarantees import SAMPLES
from nltp import LTP, ModelError, _native
from nltp.train import Recipe, Run, storage, torchscript
from nltp.train.network import Network
from nltp.train.network.layers import Dense, activate
from nltp.train.recipe import task_of
from test_pretrained import save_checkpoint
from toy_corpus import write_corpora, write_recipe

LOCAL = {"kind": "local", "layers": 2, "width": 37, "attention_heads": 3, "attention_width": 57, "pair_buckets": 99}
LOCAL |= {"pair_width": 11, "feed_forward_width": 83}
HEADS = {"entity_width": 44, "entity_attention_heads": 2, "arc_width": 19, "label_width": 71}
LENGTHS = [3, 16, 17, 25, 25, 33, 50]


def instruction_sets():
    with pytest.MonkeyPatch.context() as patch, pytest.raises(ValueError, match="NLTP_CPU must be") as refusal:
        patch.setenv("NLTP_CPU", "abacus")
        LTP(device="cpu")
    return re.search("must be (.*), not abacus", str(refusal.value))[1].split(" or ")


@pytest.fixture(scope="module", params=["local", "convolutional", "bert", "electra"])
def exported(request, tmp_path_factory):
    """A folder with the model as `int8` and as `float`."""
    folder, encoder = tmp_path_factory.mktemp(request.param), LOCAL
    write_corpora(folder)
    if request.param == "convolutional":
        encoder = {"kind": "convolutional", "layers": 2, "width": 128, "bucket_bits": 7}
    elif request.param != "local":
        save_checkpoint(folder / "bert", request.param, **{"embedding_size": 21} if request.param == "electra" else {})
        encoder = {"kind": "pretrained", "name": str(folder / "bert")}
    run = Run(Recipe.read(write_recipe(folder, "r", encoder=encoder, heads=HEADS, window=48)), folder, folder / "work")
    for parameter in run.model.network.parameters():  # biases and shifts start as zeros, which would hide a mix-up
        parameter.data += 0.1 * torch.randn_like(parameter)
    run.export(folder / "int8")
    run.export(folder / "float", int8=False)
    return folder


def eager(model):
    network = Network(storage.read_blueprint(str(model))).eval()
    network.load_state_dict(storage.read_weights(str(model)))
    return network


def with_integer_products(model, narrow):
    """The eager network, with each linear layer as the int8 format defines it."""
    network = eager(model)
    stored = {n: torch.frombuffer(b, dtype=getattr(torch, t)).view(s) for n, t, s, b in _native.tensors(model)}
    for name, layer in network.named_modules():
        if isinstance(layer, Dense):
            codes, scale, step, offset = (stored[f"{name}.{part}"] for part in ("codes", "scale", "step", "offset"))
            if narrow:
                codes, scale = (codes * (64 / 127)).round(), scale * (127 / 64)

            def forward(x, residual=None, layer=layer, parts=(codes, scale, step, offset)):
                codes, scale, step, offset = parts
                sums = ((x / step + offset + 0.5).clamp(0, 255).long() - offset.long()) @ codes.long().T
                y = activate(sums * scale + layer.bias, layer.activation)
                return y if residual is None else residual + y

            layer.forward = forward
    return network


@torch.no_grad()
def both_scores(model, network):
    """For the encoder and each method of each head, the engine's scores and the network's."""
    generator, engine = random.Random(0), _native.Network(model, with_heads=True)
    size = len(storage.read_blueprint(str(model)).vocabulary.tokens)
    tokens = [generator.randrange(size) for _ in range(sum(LENGTHS))]
    shapes = [shape for n in LENGTHS for shape in (0, *generator.choices(range(1, _native.SHAPES), k=n - 2), 0)]
    groups = torch.tensor([[1, length] for length in LENGTHS]).flatten()
    vectors = engine.encode(tokens, shapes, LENGTHS)
    hidden = torch.frombuffer(vectors.floats(), dtype=torch.float32).view(len(tokens), -1)
    yield "encoder", hidden, network(torch.tensor(tokens), torch.tensor(shapes), groups)

    rows = generator.sample(range(len(tokens)), len(tokens))
    pairs = [[generator.randrange(len(rows) - 50, len(rows)) for _ in range(2)] for _ in range(401)]
    for name, head in network.heads.items():
        found = engine.scores(name, vectors, rows, LENGTHS, pairs)
        arguments = {"tags": [groups], "arcs": [groups], "labels": torch.tensor(pairs).T.contiguous()}
        for (method, more), ours in zip(arguments.items(), found, strict=True):
            assert bool(ours) == hasattr(head, method)
            if ours:
                theirs = getattr(head, method)(hidden, torch.tensor(rows), *more)
                yield f"{task_of(name)} {method}", torch.frombuffer(ours, dtype=torch.float32).view_as(theirs), theirs


@pytest.mark.parametrize("kind", ["float", "int8"])
def test_floats_give_the_eager_scores(exported, monkeypatch, kind):
    monkeypatch.setenv("NLTP_PRECISION", "float")
    for cpu in instruction_sets():
        monkeypatch.setenv("NLTP_CPU", cpu)
        compared = list(both_scores(exported / kind, eager(exported / kind)))
        assert len(compared) == 10
        for name, ours, theirs in compared:
            assert (ours - theirs).abs().max() < 2e-3 * theirs.abs().max(), (cpu, name)


@pytest.mark.parametrize("cpu", instruction_sets())
def test_int8_gives_the_scores_of_integer_products(exported, monkeypatch, cpu):
    """A value that lies on the edge between two bytes may round either way, and moves a few scores a little."""
    monkeypatch.setenv("NLTP_CPU", cpu)
    for name, ours, theirs in both_scores(exported / "int8", with_integer_products(exported / "int8", cpu == "avx2")):
        errors = (ours - theirs).abs() / theirs.abs().max()
        assert errors.median() < (3e-3 if name == "encoder" else 1e-6) and errors.max() < 0.05, name


def test_instructions_with_exact_sums_give_the_same_documents(ltp, monkeypatch):
    for cpu in set(instruction_sets()) - {"avx2", "portable"}:
        monkeypatch.setenv("NLTP_CPU", cpu)
        assert LTP(device="cpu").analyze(SAMPLES) == ltp.analyze(SAMPLES)


def test_a_result_does_not_depend_on_its_batch(exported):
    generator, ltp = random.Random(0), LTP(exported / "int8", device="cpu")
    sentences = [generator.choices("小红喜欢熊猫老师昨天去南京。", k=length) for length in [*range(1, 49)] * 2]
    assert [ltp.analyze_words([words])[0] for words in sentences] == ltp.analyze_words(sentences)


def reseal(folder, source, network=None, **changes):
    manifest, script = _native.model_files(source)
    for name, content in _native.seal(json.dumps(json.loads(manifest) | changes), network or script):
        (folder / name).write_bytes(content)
    return folder


def test_tensors_are_read_by_their_offsets_and_strides(exported, tmp_path):
    network, plain = eager(exported / "float"), storage.read_weights(str(exported / "float"))
    output = network.heads["ltp_pos"].output
    output.weight.data = output.weight.data.T.contiguous().T
    output.bias.data = torch.cat([output.bias.data, output.bias.data])[len(output.bias) :]
    found = storage.read_weights(str(reseal(tmp_path, exported / "float", torchscript.scripted(network))))
    assert found.keys() == plain.keys() and all(torch.equal(found[name], plain[name]) for name in plain)


def test_arithmetic_that_the_engine_does_not_know_is_refused(exported, tmp_path):
    with pytest.raises(ModelError, match="architecture revision 2.*upgrade nltp"):
        LTP(reseal(tmp_path, exported / "float", architecture=2))
    with pytest.raises(ModelError, match="is damaged"):
        LTP(reseal(tmp_path, exported / "float", window=400))
    network = eager(exported / "float")
    network.encoder.register_buffer("gate", torch.ones(3))
    with pytest.raises(ModelError, match="unexpected tensor encoder.gate"):
        LTP(reseal(tmp_path, exported / "float", torchscript.scripted(network)))
