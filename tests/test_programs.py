"""Each language's own tests and example programs, and the docs that show them."""

import json
import os
import re
import subprocess
import sys

import nltp
import pytest

from . import builds, workloads
from .builds import ROOT, run
from .texts import AWKWARD, ORDINARY

ANALYZE = {
    "rust": lambda: [builds.rust() / "examples" / "analyze"],
    "c": lambda: [builds.cmake() / "examples" / "analyze_c"],
    "cpp": lambda: [builds.cmake() / "examples" / "analyze"],
    "java": lambda: builds.java("Analyze"),
}
TOUR = {
    "rust": lambda: [builds.rust() / "examples" / "tour"],
    "cpp": lambda: [builds.cmake() / "examples" / "tour"],
    "java": lambda: builds.java("Tour"),
}
RELEASED = {
    "rust": lambda: [builds.rust() / "released"],
    "c": lambda: [builds.cmake() / "tests" / "released" / "released_c"],
    "cpp": lambda: [builds.cmake() / "tests" / "released" / "released_cpp"],
    "java": lambda: builds.java("Released"),
}
LINES = [text for text in AWKWARD if "\n" not in text] + ["回车\r在中间"]


@pytest.fixture(scope="module")
def ltp():
    return nltp.LTP()


def analyze(language, content, **environment):
    return subprocess.run(ANALYZE[language](), input=content, capture_output=True, env=os.environ | environment)


def test_googletest():
    assert "100% tests passed" in run("ctest", "--test-dir", builds.cmake(), "--output-on-failure")


def test_junit():
    output = builds.maven("test")
    assert re.search(r"Tests run: [1-9]\d*, Failures: 0, Errors: 0, Skipped: 0", output)
    assert "JNI call made without checking" not in output


@pytest.mark.parametrize("language", ANALYZE)
def test_analyze_prints_a_document_a_line(language, ltp):
    done = analyze(language, "\r\n".join(LINES).encode())
    assert (done.returncode, done.stderr) == (0, b"")
    assert [line.decode() for line in done.stdout.splitlines()] == [doc.to_json() for doc in ltp.analyze(LINES)]


@pytest.mark.parametrize("language", ANALYZE)
def test_analyze_stops_at_bytes_that_are_not_utf8(language):
    done = analyze(language, b"ok\n\xff\n")
    assert (done.returncode, len(done.stdout.splitlines())) == (1, 1)
    assert re.search(b"UTF-8|MalformedInput", done.stderr)


@pytest.mark.parametrize("language", ANALYZE)
def test_a_missing_libtorch_is_explained(language, tmp_path):
    done = analyze(language, b"", LIBTORCH=str(tmp_path), NLTP_KERNELS="off")
    assert done.returncode == 1
    assert f"{tmp_path.resolve()}: has no lib" in done.stderr.decode()
    assert "pip install 'torch>=" in done.stderr.decode()


def test_the_float_path_agrees_across_languages_and_with_int8(ltp):
    [output] = {analyze(language, ORDINARY.encode(), NLTP_PRECISION="float").stdout.strip() for language in ANALYZE}
    sentences = json.loads(output)["sentences"]
    assert all({"entities", "frames", "edges"} <= sentence.keys() for sentence in sentences)
    floats = {(word["text"], word["pos"]) for sentence in sentences for word in sentence["words"]}
    usual = {(word.text, word.pos) for word in ltp.analyze(ORDINARY).words}
    assert len(floats & usual) >= 0.7 * len(usual)


@pytest.mark.parametrize("attempt", range(3))
def test_the_jvm_exits_cleanly_during_a_call(attempt, tmp_path):
    assert run(*builds.java("ExitDuringCall"), cwd=tmp_path) == "leaving\n"


@pytest.mark.parametrize(
    "command",
    [*TOUR.values(), *RELEASED.values()],
    ids=[*TOUR, *(f"released {language}" for language in RELEASED)],
)
def test_tour(command, ltp):
    lines = run(*command()).splitlines()
    assert "Ns 东西快线" in lines
    assert ltp.analyze("明天放假。", ["pos"]).to_json() in lines


@pytest.mark.parametrize("language", workloads.LANGUAGES)
def test_workloads_do_the_same_work(language, ltp, tmp_path):
    (tmp_path / "texts.txt").write_text("他叫汤姆。\n", encoding="utf-8")
    with workloads.Workload(language, tmp_path / "texts.txt") as workload:
        counts = {workload.run(work, 1).words for work in ("batch", "single", "json", "reopen")}
    assert counts == {len(ltp.cut("他叫汤姆。"))}


@pytest.mark.parametrize(
    ("page", "example"),
    [
        ("rust.md", "rust/examples/tour.rs"),
        ("c-and-cpp.md", "cpp/examples/tour.cpp"),
        ("c-and-cpp.md", "cpp/examples/analyze.c"),
        ("java.md", "java/examples/Tour.java"),
    ],
)
def test_the_docs_show_the_programs_that_are_tested(page, example):
    blocks = re.findall(r"```(?:rust|c|cpp|java)\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    assert any(block in (ROOT / example).read_text("utf-8") for block in blocks)


@pytest.mark.skipif(sys.platform != "linux", reason="reads ELF symbols")
def test_the_c_library_exports_its_header_and_nothing_else():
    header = (ROOT / "cpp/include/nltp.h").read_text("utf-8")
    declared = set(re.findall(r"^(?:nltp_status |void |const char \*)(nltp_\w+)\(", header, re.MULTILINE))
    symbols = run("nm", "--dynamic", "--defined-only", builds.cmake() / "libnltp.so")
    assert {line.split()[-1] for line in symbols.splitlines()} == declared


@pytest.mark.skipif(sys.platform != "linux", reason="reads ELF symbols")
def test_the_c_library_needs_no_libstdcxx_newer_than_debian_12s():
    symbols = run("nm", "--dynamic", "--undefined-only", builds.cmake() / "libnltp.so")
    assert "@GLIBC_" in symbols
    assert all(int(minor) <= 30 for minor in re.findall(r"@GLIBCXX_3\.4\.(\d+)", symbols))
