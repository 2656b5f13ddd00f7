import itertools
import random

import numpy as np
import pytest
import torch
from nltp import LTP
from nltp.command import main
from nltp.files import copy_model
from nltp.train import DataError, Recipe, Run, evaluate_recipe
from nltp.train.batches import Batch, draws
from nltp.train.conversion import coarser_words
from nltp.train.corpora import Passage
from nltp.train.crf import Sequences, expectation
from nltp.train.examples import Featurizer
from nltp.train.held_out import HeldOut
from nltp.train.loader import Loader
from nltp.train.recipe import Schedule
from nltp.train.sentence import Sentence
from nltp.train.storage import read_blueprint, restore
from nltp.train.work import WorkFolder
from toy_corpus import CORPORA, ROLES, TABLES, TEXTS, write_corpora, write_recipe


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("toy")
    write_corpora(folder)
    return folder


def start(folder, name, **changes):
    return Run(Recipe.read(write_recipe(folder, name, **changes)), folder, folder / f"{name}.work")


def train(folder, name, **changes):
    start(folder, name, **changes).train(folder / name)
    return str(folder / name)


@pytest.fixture(scope="module")
def run(folder):
    run = start(folder, "toy")
    run.train(folder / "toy")
    return run


@pytest.fixture(scope="module")
def toy(folder, run):
    return str(folder / "toy")


def assert_knows_the_corpus(model):
    for table, document in zip(TABLES, LTP(model).analyze(TEXTS), strict=True):
        (sentence,) = document.sentences
        heads = [None if row[2] == "0" else int(row[2]) - 1 for row in table]
        assert [(w.text, w.pos, w.deprel) for w in sentence.words] == [(row[0], row[1], row[3]) for row in table]
        assert [w.head and w.head.index for w in sentence.words] == heads
        assert [(e.head and e.head.index, e.label) for e in sentence.edges] == [
            (h, row[4]) for h, row in zip(heads, table, strict=True)
        ]
        assert [(e.text, e.label) for e in sentence.entities] == [(row[0], row[5]) for row in table if row[5:]]
        (frame,) = sentence.frames
        assert frame.predicate == sentence.root
        assert [(a.text, a.label) for a in frame.arguments] == [
            (row[0], ROLES[row[3]]) for row in table if row[3] in ROLES
        ]


def test_a_trained_model_answers_through_the_core(toy):
    assert_knows_the_corpus(toy)


@torch.no_grad()
def test_the_native_path_decodes_the_eager_networks_scores(folder, run):
    """On unseen text, where the model is unsure, against brute force over the eager scores."""
    run.export(folder / "float", int8=False)
    blueprint, network = run.model.blueprint, restore(str(folder / "float"), run.model.blueprint).network.eval()
    generator = random.Random(0)
    texts = ["".join(generator.choices("小红喜欢熊猫老师去南京吃", k=generator.randint(2, 5))) for _ in range(40)]
    for text, document in zip(texts, LTP(folder / "float").analyze(texts), strict=True):
        batch = Batch(Featurizer(blueprint).examples([Passage(text, {})])[1], np.arange(1))
        (sentence,) = document.sentences
        hidden, units = network(batch.tokens, batch.shapes, batch.groups), torch.arange(len(text) + 2)
        heads, words = network.heads, sentence.words

        places = heads["ltp_seg"].tags(hidden, units, batch.groups)[1:-1]
        cuttings = [(True, *cuts, True) for cuts in itertools.product([False, True], repeat=len(text) - 1)]
        place = {(True, False): 0, (False, False): 1, (False, True): 2, (True, True): 3}
        totals = [sum(places[i, place[pair]] for i, pair in enumerate(itertools.pairwise(cuts))) for cuts in cuttings]
        assert [w.start for w in words] == [i for i, cut in enumerate(cuttings[totals.index(max(totals))][:-1]) if cut]

        rows, group = torch.tensor([0, *(word.start + 1 for word in words)]), torch.tensor([1, len(words) + 1])
        tags = heads["ltp_pos"].tags(hidden, rows, group)[1:].argmax(1)
        assert [word.pos for word in words] == [blueprint.labels["ltp_pos"][tag] for tag in tags]

        arcs = heads["ltp_dep"].arcs(hidden, rows, group).view(len(rows), -1)
        found = [word.head.index + 1 if word.head else 0 for word in words]
        trees = list(projective_trees(1, len(rows), 0, single=True))
        totals = [sum(arcs[word, head] for word, head in enumerate(tree, 1)) for tree in trees]
        assert found == trees[totals.index(max(totals))]
        relations = heads["ltp_dep"].labels(hidden, rows, torch.arange(1, len(rows)), torch.tensor(found))
        relations[:, blueprint.labels["ltp_dep"].index("HED")] = torch.where(torch.tensor(found) == 0, 1e9, -1e9)
        assert [word.deprel for word in words] == [blueprint.labels["ltp_dep"][i] for i in relations.argmax(1)]

        likely = heads["ltp_srl"].tags(hidden, rows, group)[1:, 0] > 0
        assert all(likely[frame.predicate.index] for frame in sentence.frames)


def projective_trees(start, end, head, single=False):
    """Every way to hang the words `start` to `end` on `head`, as one subtree if `single`."""
    if start == end:
        yield []
    for stop in [end] if single else range(start + 1, end + 1):
        for root in range(start, stop):
            parts = (
                projective_trees(start, root, root),
                projective_trees(root + 1, stop, root),
                projective_trees(stop, end, head),
            )
            for left, right, rest in itertools.product(*parts):
                yield [*left, head, *right, *rest]


def test_a_crf_expects_what_all_its_paths_add_up_to():
    torch.manual_seed(0)
    emissions, transitions = (torch.randn(7, 3) * 5).requires_grad_(), torch.randn(3, 3, requires_grad=True)

    def by_enumeration(steps):
        paths = itertools.product(range(3), repeat=len(steps))
        return torch.stack(
            [steps[range(len(p)), p].sum() + transitions[p[:-1], p[1:]].sum() for p in map(list, paths)]
        ).logsumexp(0)

    expected = sum(by_enumeration(steps) for steps in emissions.split([4, 1, 2]))
    places = torch.tensor([[0, 0, 0, 0, 1, 2, 2], [0, 1, 2, 3, 0, 0, 1], [3, 2, 1, 0, 0, 1, 0]])
    found = expectation(emissions[None], transitions[None], Sequences(*places, 3, 4), torch.ones(1, 7, 1))
    wanted = [expected, *torch.autograd.grad(expected, [emissions, transitions])]
    torch.testing.assert_close([part[0] for part in found], wanted, atol=1e-4, rtol=1e-4)


def test_corpora_are_drawn_by_their_size_to_the_power_three_quarters():
    steps = itertools.islice(draws([np.full(16, 8), np.full(256, 8)], [1, 1], Schedule(steps=1)), 3000)
    assert np.mean([sentences[0] < 16 for sentences in steps]) == pytest.approx(1 / 9, abs=0.02)


def test_a_gpus_blocks_give_the_same_losses_and_gradients(folder, run):
    loader, network = Loader(run._dataset), run.model.network
    for layer in network.modules():
        layer.bfloat16_products = False

    def gradients(packs):
        network.eval().pack_blocks(packs)
        step = loader.step(np.tile(np.arange(12), 3), 1)
        return torch.autograd.grad(run._loss(loader, *step), network.encoder.tokens.weight)

    torch.testing.assert_close(gradients(True), gradients(False), atol=1e-7, rtol=1e-2)


def test_the_clock_compresses_a_schedule(folder):
    hurried = start(
        folder, "hurried", schedule={"steps": 10**9, "minutes": 0.005, "masking": 0.1, "layer_dropout": 0.1}
    )
    hurried.train(folder / "hurried")
    assert hurried.step > 0 and LTP(folder / "hurried").cut(TEXTS[0])


def test_a_killed_run_resumes_to_the_same_model(folder, toy, monkeypatch):
    save = Run._save

    def save_and_die(run):
        save(run)
        raise KeyboardInterrupt

    monkeypatch.setattr(Run, "_save", save_and_die)
    with pytest.raises(KeyboardInterrupt):
        train(folder, "killed")
    monkeypatch.undo()
    with pytest.raises(DataError, match="holds a run with other data"):
        start(folder, "killed", train=CORPORA[:1], dev=[]).resume()
    corpus = (folder / "toy.bio").read_bytes()
    (folder / "toy.bio").write_bytes(corpus.replace("竹子 O".encode(), "竹子 S-Ns".encode()))
    changed = start(folder, "killed")
    (folder / "toy.bio").write_bytes(corpus)
    with pytest.raises(DataError, match="holds a run with other data"):
        changed.train(folder / "killed")
    monkeypatch.chdir(folder)
    assert main(["export", "killed.json", "-o", "x"]) == 0
    assert LTP(folder / "x").cut(TEXTS[2]) == ["熊猫", "吃", "竹子"]
    resumed = start(folder, "killed")
    assert resumed.resume() and resumed.step == 50
    resumed.train(folder / "killed")
    ours, theirs = (
        restore(model, read_blueprint(model)).network.state_dict() for model in (toy, str(folder / "killed"))
    )
    assert all(torch.equal(ours[name], theirs[name]) for name in ours)


def test_a_student_learns_every_task_from_a_teacher_on_unlabelled_text(folder, toy):
    heads = [head for corpus in CORPORA for head in corpus["heads"]]
    unlabelled = {"files": ["toy.txt"], "format": "text", "teacher": toy, "taught": heads}
    assert_knows_the_corpus(train(folder, "student", train=[unlabelled]))


def test_a_student_of_two_teachers_learns_what_each_knows(folder, toy):
    (folder / "fruit.txt").write_text("熊猫/n 吃/v 竹子/fruit", encoding="utf-8")
    corpus = {"files": ["fruit.txt"], "format": "tagged", "heads": ["ltp_seg", "ltp_pos"]}
    other = train(folder, "fruit", train=[corpus], dev=[])
    unlabelled = {"files": ["toy.txt"], "format": "text", "teacher": [toy, other], "taught": corpus["heads"]}
    student = train(folder, "pupil", train=[unlabelled], dev=[])
    assert {"fruit", "nh"} <= set(read_blueprint(student).labels["ltp_pos"])
    assert LTP(student).pipeline("熊猫吃竹子").pos in (["n", "v", "n"], ["n", "v", "fruit"])


def test_held_out_sentences_are_not_learnt_from(folder):
    (folder / "held.txt").write_text(TEXTS[3].replace("iPad", "ＩＰＡＤ"), encoding="utf-8")
    assert "ws" not in start(folder, "held", held_out={"held.txt": "text"}).model.blueprint.labels["ltp_pos"]


def test_a_held_out_sentence_is_found_inside_a_longer_one():
    held_out = HeldOut(["山脚下的小村子里住着一位每天清早都去挑水的老人。", "好。"])
    assert "他说：“山脚下的小村子里 住着一位每天清早都去挑水的老人”" in held_out and " 好。" in held_out
    assert "山脚下的小村子里住着一位姑娘，她也每天清早都去挑水。" not in held_out and "很好。" not in held_out


def test_the_teachers_share_of_the_labels_anneals(folder, toy):
    (folder / "other.txt").write_text("熊猫/x 吃/x 竹子/x", encoding="utf-8")
    corpus = {"files": ["other.txt"], "format": "tagged", "heads": ["ltp_seg", "ltp_pos"]}

    def tags(name, gold_share):
        model = train(
            folder,
            name,
            train=[corpus],
            dev=[],
            teachers={"pos": toy},
            schedule={"steps": 80, "gold_share": gold_share},
        )
        return LTP(model).pipeline("熊猫吃竹子").pos

    assert tags("only_teacher", [0, 0]) == ["n", "v", "n"]
    assert tags("annealed", [0, 1]) == ["x", "x", "x"]


def test_a_recipe_trains_a_teacher_per_task_and_then_the_joint_model(folder, monkeypatch):
    monkeypatch.chdir(folder)
    write_recipe(folder, "joint", teachers={"dep": "joint-dep", "srl": "joint-srl"})
    for task in ("dep", "srl"):
        assert main(["train", "joint.json", "--teacher", task]) == 0
        assert LTP(f"joint-{task}").tasks == ["seg", task]
    assert main(["train", "joint.json"]) == 0
    assert_knows_the_corpus("joint")


def test_fine_tuning_adds_labels_and_leaves_the_other_tasks(folder, toy):
    (folder / "pets.bio").write_text(
        "熊猫 S-Animal\n吃 O\n竹子 O\n\n小红 S-Nh\n喜欢 O\n熊猫 S-Animal\n", encoding="utf-8"
    )
    corpus = {"files": ["pets.bio"], "heads": ["ltp_ner"]}
    schedule = {"steps": 60, "frozen_encoder": True}
    tuned = LTP(train(folder, "tuned", encoder=None, start_from=toy, train=[corpus], dev=[], schedule=schedule))
    assert tuned.pipeline("小红喜欢熊猫").ner == [("Nh", "小红", 0, 0), ("Animal", "熊猫", 2, 2)]
    others = ["pos", "dep", "sdp", "srl"]
    assert tuned.analyze(TEXTS, others) == LTP(toy).analyze(TEXTS, others)


def test_evaluation_counts_errors(folder, toy, capsys):
    assert set(evaluate_recipe(toy, Recipe.read(folder / "toy.json"), folder).values()) == {100}
    (folder / "wrong.txt").write_text("熊猫/n 吃/n 竹子/n", encoding="utf-8")
    assert main(["evaluate", toy, str(folder / "wrong.txt"), "--format", "tagged"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "100.00  wrong.txt ltp_seg",
        " 66.67  wrong.txt ltp_pos",
        "     80.00  n: 2 right of 2 found, and of 3 in the file",
        "      0.00  v: 0 right of 1 found, and of 0 in the file",
    ]


def test_entity_types_that_a_file_never_marks_are_listed_but_not_scored(folder, toy, capsys):
    (folder / "places.bio").write_text("小红 O\n喜欢 O\n熊猫 O\n。 O\n\n老师昨天去 O\n南京 B-Ns", encoding="utf-8")
    assert main(["evaluate", toy, str(folder / "places.bio")]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "100.00  places.bio ltp_ner",
        "         -  Nh: 1 found, not scored since the file marks none",
        "    100.00  Ns: 1 right of 1 found, and of 1 in the file",
    ]


def test_a_run_deletes_only_what_it_wrote(folder, monkeypatch):
    work, output = folder / "runs", folder / "tidy"
    names = ["best/paper.pdf", "best/manifest.json", "latest/notes.txt", "checkpoint.pt", "nltp-run/best/mine.txt"]
    theirs = [*(work / name for name in names), output / "notes.txt"]

    def add_files(*_):
        for file in theirs:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("mine")

    monkeypatch.setattr(Run, "_set_training_mode", add_files)
    recipe = write_recipe(folder, "tidy", schedule={"steps": 2}, dev=[])
    assert main(["train", str(recipe), "--work", str(work), "-o", str(output)]) == 0
    assert [file.read_text() for file in theirs] == ["mine"] * 6 and LTP(output).cut(TEXTS[0])


def test_a_model_that_came_during_the_run_is_not_replaced(folder, toy):
    late = start(folder, "late", schedule={"steps": 2}, dev=[])
    copy_model(folder / "toy", folder / "late")
    with pytest.raises(FileExistsError, match="--overwrite"):
        late.train(folder / "late")
    assert_knows_the_corpus(folder / "late")
    late.train(folder / "late", overwrite=True)
    assert late.step == 2 and read_blueprint(str(folder / "late")).name == "late"


def test_two_runs_cannot_share_a_work_folder(folder):
    second = start(folder, "shared")
    with WorkFolder(folder / "shared.work").locked(), pytest.raises(OSError, match="another run is using"):
        second.train(folder / "shared")


def test_corpora_that_mark_different_types_do_not_contradict_each_other(folder):
    (folder / "people.bio").write_text("小红 S-Nh\n去 O\n南京 O", encoding="utf-8")
    (folder / "towns.bio").write_text("小红 O\n去 O\n南京 S-Ns\n\n吃 O\n竹子 S-Ns|O", encoding="utf-8")
    people = {"files": ["people.bio"], "heads": ["ltp_ner"], "marks": ["Nh"], "weight": 4}
    towns = {"files": ["towns.bio"], "heads": ["ltp_ner"], "marks": ["Ns"]}
    model = train(folder, "partial", train=[CORPORA[0], people, towns], dev=[], schedule={"steps": 60})
    assert [(e.text, e.label) for e in LTP(model).analyze("小红去南京").entities] == [("小红", "Nh"), ("南京", "Ns")]
    assert len(read_blueprint(model).labels["ltp_ner"]) == 9


def test_a_coarser_word_fixes_only_its_ends(run):
    featurizer = Featurizer(run.model.blueprint)
    view = coarser_words(Sentence(["吃", "竹子", "大熊猫"]))
    tags = featurizer.examples([Passage("吃竹子大熊猫", {"ltp_seg": view})])[1].targets["ltp_seg"].tags.values[1:-1]
    sets = dict(featurizer.label_sets())["ltp_seg"]
    allowed = ["".join(itertools.compress("BIES", sets[tag])) if tag >= 0 else "any" for tag in tags]
    assert allowed == ["S", "B", "E", "BS", "any", "ES"]


def test_exported_weights_lie_between_the_starting_and_the_trained_ones(folder, toy):
    run = start(folder, "between", encoder=None, start_from=toy, schedule={"interpolation": 0.25})
    bias = run.model.network.heads["ltp_pos"].output.bias
    before = bias.detach().clone()
    bias.data += 4
    run.export(folder / "between", int8=False)
    exported = restore(str(folder / "between"), run.model.blueprint).network.heads["ltp_pos"].output.bias
    torch.testing.assert_close([exported, bias], [before + 1, before + 4])


def test_a_copied_head_starts_as_its_original_and_frozen_layers_stay(folder, toy):
    corpus = {"files": ["toy.bio"], "heads": ["other_ner"]}
    changes = {"encoder": None, "start_from": toy, "copied_heads": {"other_ner": "ltp_ner"}, "dev": []}
    changes["schemes"] = {"other": {"heads": {"seg": "ltp_seg", "ner": "other_ner"}}}
    copied = start(folder, "copied", train=[corpus], schedule={"frozen_layers": 1}, **changes)
    heads = copied.model.network.heads
    torch.testing.assert_close(heads["other_ner"].state_dict(), heads["ltp_ner"].state_dict())
    assert {name.partition(".")[0] for name in copied._tuned} == {"heads"}


def test_the_commands_never_overwrite_silently(folder, toy, capsys, monkeypatch):
    monkeypatch.chdir(folder)
    write_recipe(folder, "quick", schedule={"steps": 2}, dev=[])
    assert main(["train", "quick.json"]) == 0
    assert main(["train", "quick.json"]) != 0 and "already holds a model" in capsys.readouterr().err
    assert (
        main(["train", "quick.json", "-o", ".", "--overwrite"]) != 0 and "other than a model" in capsys.readouterr().err
    )
    assert main(["export", "quick.json", "--overwrite"]) != 0 and "holds no checkpoint" in capsys.readouterr().err
    assert main(["train", "quick.json", "--overwrite"]) == 0


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"windw": 3}, "windw: Extra inputs"),
        ({"start_from": "small"}, "either `encoder` or `start_from`"),
        ({"train": [{"files": ["toy.txt"], "heads": ["ltp_seg"]}]}, "give toy.txt a format"),
        ({"train": [{"files": ["toy.bio"], "heads": ["entities"]}]}, "not named SCHEME_TASK"),
        ({"train": [{"files": ["toy.bio"], "heads": ["ltp_dep"]}]}, "no sentence has the tree"),
        ({"train": [{"files": ["toy.bio"], "heads": {"ltp_ner": ["magic"]}}]}, "unknown conversion 'magic'"),
        ({"train": CORPORA[1:]}, "the scheme ltp has no words"),
    ],
)
def test_a_bad_recipe_is_explained(folder, changes, message):
    with pytest.raises(DataError, match=message):
        start(folder, "bad", **changes)


def test_the_shipped_recipes_are_valid(request):
    recipes = [Recipe.read(path) for path in (request.config.rootpath / "models").glob("*/*recipe.json")]
    assert {"small", "base"} <= {recipe.name for recipe in recipes}
