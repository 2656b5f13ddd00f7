"""`nltp analyze`, in this process where that will do and as a child where streams or signals matter."""

import csv
import importlib.util
import json
import os
import pty
import select
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import conllu
import nltp
import pytest
from manual_pages import examples, run_shell
from nltp import _native, batching, extras
from nltp.command import main
from nltp.command.terminal import Progress

COMMAND = [sys.executable, "-m", "nltp"]
LINES = ["他叫汤姆去拿外衣。今天下雨。", "", " iPhone 15 卖 5999 元😀", "𠮷 # = _"]
TEXT = "".join(line + "\n" for line in LINES)
NEEDS_RAY = pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="Ray is not installed")


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    """Runs the command in a folder that holds in.txt. It must be silent unless it is to fail with `error`."""
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text(TEXT, "utf-8")

    def run(*arguments, error=None):
        code = main(list(arguments))
        out, err = capfd.readouterr()
        assert (code, err) == (0, "") if error is None else code == 1 and error in err
        return out

    return run


@contextmanager
def child(*arguments, **streams):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *arguments], bufsize=0, **pipes | streams) as process:
        try:
            yield process
        finally:
            process.kill()


def answer(process):
    assert select.select([process.stdout], [], [], 120)[0], "no answer"
    return process.stdout.readline().decode()


def documents(content):
    return [json.loads(line) for line in content.splitlines()]


def test_text_alone_prints_the_table(run, ltp):
    assert run(LINES[0], "和/或") == ltp.analyze(LINES[0]).to_table() + ltp.analyze("和/或").to_table()


def test_a_file_gives_the_librarys_documents_across_batches(run, ltp, monkeypatch):
    monkeypatch.setattr(batching, "STREAM_BYTES_PER_WORKER", 1)
    assert run("analyze", "in.txt", "-o", "new/OUT.JSONL") == ""
    assert documents(Path("new/OUT.JSONL").read_text("utf-8")) == [doc.to_dict() for doc in ltp.analyze(LINES)]


def test_options_reach_the_model(run):
    Path("words.txt").write_text("叫汤 nz force\n", "utf-8")
    Path("gb.txt").write_text(LINES[0], "gb18030")
    options = "--encoding gb18030 --dict words.txt --tasks pos --no-split --threads 1 --device cpu -f json"
    ((sentence,),) = (document["sentences"] for document in documents(run("gb.txt", *options.split())))
    assert {"text": "叫汤", "start": 1, "end": 3, "pos": "nz"} in sentence["words"]
    assert "entities" not in sentence


def test_the_ud_scheme_gives_valid_conllu(run):
    content = run("in.txt", "--scheme", "ud", "--format", "conllu")
    sentences = conllu.parse(content)
    assert "".join(sentence.serialize() for sentence in sentences) == content
    assert len({sentence.metadata["sent_id"] for sentence in sentences}) == len(sentences) == 4
    for sentence in sentences:
        assert [(word["head"] == 0) for word in sentence] == [word["deprel"] == "root" for word in sentence]
        assert sum(word["head"] == 0 for word in sentence) == 1
        assert all(word["upos"].isupper() for word in sentence)
        spaced = "".join(word["form"] + " " * ("SpaceAfter" not in (word["misc"] or {})) for word in sentence)
        assert spaced.strip() == sentence.metadata["text"]


def test_several_files_keep_their_names_rows_and_fields(run):
    Path("A.CSV").write_text("\ufeffid,评论\r\n007,好\r\n", "utf-8")
    Path("b.jsonl").write_text('{"评论": "坏", "stars": 1}\n', "utf-8")
    run("A.CSV", "--field", "评论", "b.jsonl", "-o", "out.csv")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        table = [
            [r[name] for name in ("source_file", "row", "word", "id", "other_fields")] for r in csv.DictReader(file)
        ]
    assert table == [["A.CSV", "2", "好", "007", ""], ["b.jsonl", "1", "坏", "", '{"stars":1}']]


def test_a_failure_keeps_the_old_file_and_what_was_streamed(run):
    Path("in.txt").write_bytes("好\n".encode() + "你好\n".encode("gbk"))
    Path("out").write_text("old")
    run("in.txt", "-o", "out", error="in.txt, line 2: the bytes are not UTF-8: name the encoding with --encoding")
    assert sorted(os.listdir()) == ["in.txt", "out"] and Path("out").read_text() == "old"
    assert run("in.txt", "-f", "words", error="line 2") == "好\n"


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ("in.txt -o ./in.txt", "also an input"),
        ("in.txt -o link", "also an input"),
        ("好。 --dictionary in.txt -o in.txt", "also an input"),
        ("in.txt -o .", "is a folder"),
        ("in.txt -o out.xlsx", "choose .csv"),
        ("新闻.TXT", "no file or folder is named '新闻.TXT'; if it is text, add --text"),
        ("anlyze in.txt", "named 'anlyze'"),
        ("好 --dictionary \x1b[2J", r"\x1b[2J"),
        ("\udcc4\udce3", "argument 1 is not UTF-8"),
        ("好 --model nowhere", "nowhere"),
        ("好 --scheme pku --tasks dep", "has no dep task"),
        ("book.XLSX", "save the spreadsheet as CSV"),
        (".", "into another folder"),
        (". -o .", "holds the input"),
        pytest.param("in.txt --ray local", "takes a folder", marks=NEEDS_RAY),
        pytest.param(". --merge --ray local", "cannot --merge", marks=NEEDS_RAY),
        (". --merge -o in.txt", "also an input"),
    ],
    ids=ascii,
)
def test_mistakes_are_named_and_harm_nothing(run, arguments, error):
    Path("link").symlink_to("in.txt")
    Path("book.XLSX").write_bytes(b"PK")
    assert run(*arguments.split(), error=error) == ""
    assert Path("in.txt").read_text("utf-8") == TEXT


PATHS = [
    "comments.dat",
    "data/评论",
    "*.log",
    "评论*",
    "logs/*",
    "app.log.1",
    "语料/",
    "C:\\评论",
    "../评论",
    "旧/评论，全",
]


@pytest.mark.parametrize("name", PATHS, ids=ascii)
def test_a_missing_file_is_not_taken_for_text(run, name):
    Path("旧").mkdir()
    assert run(name, error="if it is text, add --text") == ""


@pytest.mark.parametrize("name", [*PATHS[:3], "comments", "评论", "新/评论", "my comments"], ids=ascii)
def test_a_missing_file_replaces_no_results(run, name):
    Path("res.jsonl").write_text("results")
    run(name, "-o", "res.jsonl", error="no file or folder is named")
    run(name, "-o", "results", error="no file or folder is named")
    assert Path("res.jsonl").read_text() == "results" and not Path("results").exists()


def test_text_is_still_text(run, capfd):
    texts = ["TCP/IP协议", "3*5等于15", "涨了3.5", "hello", "请看，a.com", "你好?", "**重点**"]
    assert [document["text"] for document in documents(run(*texts, "-f", "json"))] == texts
    assert main(["你好", "-o", "out.jsonl"]) == 0 and "taken as text" in capfd.readouterr().err
    run("再见。", "-o", "out.jsonl")
    assert json.loads(Path("out.jsonl").read_bytes())["text"] == "再见。"


def test_text_may_look_like_a_file(run):
    assert run("--text", "in.txt", "-f", "words").replace(" ", "") == "in.txt\n"


@pytest.mark.parametrize("arguments", ["--format xml", "--encoding rot13", "--threads 0", "serve --port 70000"])
def test_a_wrong_command_line_exits_with_2(arguments, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments.split())
    assert arguments.split()[-1] in capsys.readouterr().err


def test_a_folder_goes_on_past_a_bad_file_and_resumes(run):
    Path("sub").mkdir()
    Path("sub/bad.txt").write_bytes(b"\xff")
    Path("sub/edited.CSV").write_text("text\n好\n", "utf-8")
    Path(".DS_Store").write_bytes(b"\xff")
    Path("sub/Thumbs.db").write_bytes(b"\xff")
    command = ".", "-o", "out", "-f", "words"
    run(*command, error="1 of 3 files failed")
    outputs = [Path("out", f"{name}.words.txt") for name in ("in.txt", "sub/bad.txt", "sub/edited.CSV")]
    assert [path.exists() for path in outputs] == [True, False, True]

    outputs[0].write_text("skipped")
    Path("sub/bad.txt").write_text("对\n", "utf-8")
    Path("sub/edited.CSV").write_text("text\n新\n", "utf-8")
    run(*command)
    assert [path.read_text("utf-8") for path in outputs] == ["skipped", "对\n", "新\n"]

    run(*command, "--scheme", "ud", error="other options (scheme)")
    run(*command, "--scheme", "ud", "--overwrite")
    assert outputs[0].read_text("utf-8").count("\n") == len(LINES)
    assert sorted(path for path in Path("out").rglob("*.txt")) == outputs


def words_in(name):
    return Path("out", f"{name}.words.txt").read_text("utf-8").replace(" ", "").strip()


def test_an_input_is_known_by_its_content_and_not_its_time(run):
    Path("a.txt").write_text("好", "utf-8")
    run(".", "-o", "out", "-f", "words")
    before = os.stat("a.txt")
    Path("a.txt").write_text("坏", "utf-8")
    os.utime("a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    Path("out/in.txt.words.txt").write_text("skipped")
    Path("in.txt").touch()
    run(".", "-o", "out", "-f", "words")
    assert (words_in("a.txt"), words_in("in.txt")) == ("坏", "skipped")


def test_a_retrained_model_does_a_folder_again(run, model_folder):
    Path("in").mkdir()
    Path("in/a.txt").write_text("好", "utf-8")
    command = "in", "-o", "out", "-f", "words", "--model", str(model_folder)
    run(*command)
    Path("out/a.txt.words.txt").write_text("stale")
    run(*command)
    assert words_in("a.txt") == "stale"
    manifest, network = _native.model_files(model_folder)
    for name, content in _native.seal(json.dumps(json.loads(manifest) | {"name": "retrained"}), network):
        (model_folder / name).write_bytes(content)
    run(*command)
    assert words_in("a.txt") == "好"


@pytest.mark.parametrize("encodings", [("utf-8", "gb18030"), ("gb18030", "utf-8"), ("latin-1", "gbk", "UTF8")])
def test_a_folder_of_mixed_encodings_ends_right_in_any_order(run, capfd, encodings):
    files = {"a": ("你好", "utf-8"), "b": ("再见", "gb18030"), "c": ("中文", "utf-16"), "d": ("café", "utf-8")}
    if encodings[-1] == "gb18030":
        files["e"] = ("学习", "gb18030")  # which is valid UTF-8 too
    Path("in").mkdir()
    for name, (text, encoding) in files.items():
        Path("in", name).write_text(text, encoding)
    codes = [main(["in", "-o", "out", "-f", "words", "--encoding", encoding]) for encoding in encodings]
    assert codes[-1] == 0 and {name: words_in(name) for name in files} == {n: text for n, (text, _) in files.items()}


def test_a_folder_without_origins_is_done_again(run):
    run(".", "-o", "out", "-f", "words")
    Path("out/.nltp.words.txt.origins").unlink()
    Path("out/in.txt.words.txt").write_text("doubtful")
    run(".", "-o", "out", "-f", "words")
    assert words_in("in.txt").startswith("他叫")


def test_an_output_with_skipped_records_is_finished_only_for_a_run_that_skips(run, capfd):
    Path("in.txt").write_bytes(b"a\n\xff\n")
    command = [".", "-o", "out", "-f", "words"]
    assert main([*command, "--skip-bad-records"]) == 0 and "skipped in.txt, line 2" in capfd.readouterr().err
    run(*command, "--skip-bad-records")
    run(*command, error="--skip-bad-records lists")
    assert words_in("in.txt") == "a"


def test_a_folder_merges_into_one_output(run, capfd):
    Path("news/2023").mkdir(parents=True)
    Path("news/2023/b.txt").write_text("对\r\n", "gb18030")
    Path("news/a.txt").write_text("好\r\n", "gb18030")
    run("news", "--merge", "--encoding", "gb18030", "-o", "all.csv")
    with open("all.csv", encoding="utf-8-sig", newline="") as file:
        table = [(row["source_file"], row["word"]) for row in csv.DictReader(file)]
    assert table == [("news/2023/b.txt", "对"), ("news/a.txt", "好")]
    assert json.loads(run("news/2023", "--merge", "--encoding", "gbk", "-f", "json"))["source_file"] == table[0][0]
    assert main(["news", "--encoding", "gb18030", "-o", "each.csv"]) == 0
    assert "each.csv will be a folder" in capfd.readouterr().err


def test_a_run_that_wrote_nothing_binds_no_later_one(run):
    run(".", "-o", "out", "--input-format", "jsonl", error="1 of 1 files failed")
    run(".", "-o", "out")
    assert len(documents(Path("out/in.txt.jsonl").read_text("utf-8"))) == len(LINES)


def test_a_folders_outputs_do_not_replace_other_files(run):
    Path("out").mkdir()
    Path("out/in.txt.jsonl").write_text("mine")
    run(".", "-o", "out", error="not from an earlier run")
    assert Path("out/in.txt.jsonl").read_text() == "mine"


def test_appending_to_the_input_is_refused(run):
    with open("in.txt", "rb") as source, open("in.txt", "ab") as sink, child(stdin=source, stdout=sink) as process:
        assert process.wait(120) == 1 and b"also an input" in process.stderr.read()


def test_a_slow_pipe_is_answered_line_by_line_until_ctrl_c():
    with child("-f", "words") as process:
        for line in ("好\n", "\n", "对\n"):
            process.stdin.write(line.encode())
            assert answer(process) == line
        process.send_signal(signal.SIGINT)
        assert (process.wait(120), process.stderr.read()) == (130, b"")


def test_typed_lines_print_the_table(ltp):
    keyboard, terminal = pty.openpty()
    with open(keyboard, "wb", 0) as keys, open(terminal, "rb") as stdin, child(stdin=stdin) as process:
        keys.write("你好。\n".encode())
        first = answer(process)
        keys.write(b"\x04")
        assert process.wait(120) == 0
        assert first + process.stdout.read().decode() == ltp.analyze("你好。").to_table()


def test_a_closed_pipe_is_quiet():
    with child("你好") as process:
        process.stdout.close()
        assert (process.wait(120), process.stderr.read()) == (141, b"")


def test_a_terminal_shows_progress_and_sigterm_leaves_no_file(tmp_path):
    screen, terminal = pty.openpty()
    with open(screen, "rb", 0) as shown, child("-o", str(tmp_path / "out"), stderr=terminal) as process:
        os.close(terminal)
        process.stdin.write("好\n".encode())
        assert select.select([shown], [], [], 120)[0] and b"1 rows" in shown.read(100)
        assert [path.suffix for path in tmp_path.iterdir()] == [".partial"]
        process.terminate()
        assert process.wait(120) == 143 and not list(tmp_path.iterdir())


def test_the_bar_shows_the_share_written_and_not_the_share_read():
    progress = Progress(total=1000, wanted=False)
    progress.add_bytes(500)
    assert list(progress.reading("abcd")) == list("abcd")
    progress.add_rows(2)
    assert progress._line(seconds=30) == "[#####               ]  25%  2 rows  1:30 left"


def test_a_missing_extra_names_the_python_that_needs_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    run("serve", error=f"run `{shlex.quote(sys.executable)} -m pip install '.[serve]'`")


def test_ray_on_a_python_that_it_has_no_build_for_names_the_cause(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.setattr(extras, "_FIRST_PYTHON_WITHOUT_RAY", sys.version_info[:2])
    run(".", "-o", "out", "--ray", "local", error="--ray needs Ray, which has no build for Python 3.")


def test_training_asks_for_torch(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    run("train", "recipe.json", error="`train` extra, as torch is missing")


def test_only_the_standard_library_is_imported(run):
    script = """
import sys
before = set(sys.modules)
from nltp.command import main
code = main(['好']) or main(['.', '-o', 'out'])
imported = {name.partition('.')[0] for name in sys.modules.keys() - before}
sys.exit(code or imported - sys.stdlib_module_names - {'nltp'} or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_manual(run, tmp_path):
    Path("news.txt").write_text(TEXT, "utf-8")
    Path("reviews.csv").write_text("id,comment\n1,我住在北京。\n", "utf-8")
    Path("corpus").mkdir()
    Path("corpus/a.txt").write_text(TEXT, "utf-8")
    Path("archive").mkdir()
    Path("archive/a.txt").write_text(TEXT, "gb18030")
    Path("userdict.txt").write_text("云计算 5 n\n", "utf-8")
    out = run_shell(examples("command.md", "sh"), tmp_path)
    assert "他/r " in out and out.endswith(f"nltp {nltp.__version__}\n")
    assert Path("entities.csv").read_text("utf-8-sig").splitlines()[1:] == ["2,0,北京,Ns,3,5,1"]
    assert Path("words.csv").is_file()
    for path in ("news.jsonl", "results/a.txt.jsonl"):
        assert [document["text"] for document in documents(Path(path).read_text("utf-8"))] == LINES
