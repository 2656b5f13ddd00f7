"""The GPU's engine, on a CPU: finding libtorch, compiling the shim, and running scripts. A driver is only imitated."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from guarantees import SAMPLES
from nltp.catalog import installed_torch
from nltp.train import Recipe, Run
from toy_corpus import TEXTS, write_corpora, write_recipe

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's file names and tools")
ANALYZE = "import json; print(json.dumps([d.to_dict() for d in nltp.LTP(device='cpu').analyze(SAMPLES)]))"
COMPILER = os.environ.get("CXX", "c++")


def python(program, **environment):
    command = [sys.executable, "-c", f"import nltp\nSAMPLES = {SAMPLES!a}\n{program}"]
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=900)


def strict_compiler(folder, *more):
    flags = shlex.join(["-Wall", "-Wextra", "-Werror", "-Wfatal-errors", *map(str, more)])
    (folder / "cxx").write_text(f'#!/bin/sh\nexec {COMPILER} {flags} "$@"\n')
    (folder / "cxx").chmod(0o755)
    return folder / "cxx"


def items(documents):
    words = [(i, w) for i, d in enumerate(documents) for s in d["sentences"] for w in s["words"]]
    return {(i, w["start"], w["end"], w[key]) for i, w in words for key in ("pos", "deprel")}


@pytest.fixture(scope="module")
def first_use(tmp_path_factory):
    """Two processes that need the shim at once. It is compiled with warnings as errors."""
    cache = tmp_path_factory.mktemp("cache")
    settings = {"NLTP_CACHE": cache, "NLTP_KERNELS": "off", "CXX": strict_compiler(cache)}
    with ThreadPoolExecutor() as pool:
        return cache, list(pool.map(lambda _: python(ANALYZE, **settings), range(2)))


@pytest.fixture(scope="module")
def cache(first_use):
    return {"NLTP_CACHE": first_use[0], "CXX": "/absent"}


def test_the_shim_is_compiled_once_and_gives_the_native_float_results(first_use):
    _, runs = first_use
    assert [run.returncode for run in runs] == [0, 0], runs
    assert sorted(run.stderr.count("nltp: compiling") for run in runs) == [0, 1]
    assert runs[0].stdout == runs[1].stdout == python(ANALYZE, NLTP_PRECISION="float").stdout


def test_a_warning_stops_the_strict_compiler_and_is_shown(tmp_path):
    (tmp_path / "careless.h").write_text("inline void careless() { int unused; }\n")
    compiler = strict_compiler(tmp_path, "-include", tmp_path / "careless.h")
    done = python("nltp.LTP(device='cpu')", NLTP_CACHE=tmp_path, NLTP_KERNELS="off", CXX=compiler)
    assert "cannot compile nltp's shim" in done.stderr and "unused variable" in done.stderr
    assert "damaged" not in done.stderr and not list(tmp_path.glob("shims/*.so"))


def test_half_precision_with_a_shim_of_ones_own(ltp, cache, tmp_path):
    [shim] = cache["NLTP_CACHE"].glob("shims/*.so")
    done = python(ANALYZE, NLTP_PRECISION="half", NLTP_SHIM=shim, NLTP_CACHE=tmp_path, CXX="/absent")
    ours, theirs = items([d.to_dict() for d in ltp.analyze(SAMPLES)]), items(json.loads(done.stdout))
    assert done.stderr == "" and len(ours & theirs) >= 0.95 * len(ours | theirs)


def test_a_new_export_runs_as_a_script(cache, tmp_path):
    write_corpora(tmp_path)
    Run(Recipe.read(write_recipe(tmp_path, "toy")), tmp_path, tmp_path / "work").train(tmp_path / "toy")
    program = f"print([d.to_dict() for d in nltp.LTP({str(tmp_path / 'toy')!r}, device='cpu').analyze({TEXTS!a})])"
    expected = python(program).stdout
    assert "HED" in expected and python(program, NLTP_PRECISION="half", **cache).stdout == expected


@pytest.mark.parametrize("first", ["nltp.LTP(device='cpu').analyze(SAMPLES)", ""])
def test_the_hosts_torch_keeps_its_settings_and_they_do_no_harm(cache, first):
    program = f"""{first}
import torch
torch.set_num_threads(3)
torch.set_default_dtype(torch.float64)
print(nltp.LTP(device="cpu").cut("他叫汤姆"), torch.get_num_threads(), torch.is_grad_enabled())"""
    done = python(program, NLTP_PRECISION="half", **cache)
    assert done.stdout.strip() == "['他', '叫', '汤姆'] 3 True", done.stderr


@pytest.fixture
def driver(tmp_path):
    """An empty library under the NVIDIA driver's name."""
    subprocess.run([COMPILER, "-shared", "-xc++", os.devnull, "-o", tmp_path / "libcuda.so.1"], check=True)
    return {"LD_LIBRARY_PATH": tmp_path}


def test_a_driver_without_a_cuda_libtorch_is_explained_once_or_refused(driver, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "libtorch_cpu.so").touch()
    (tmp_path / "build-version").write_text("2.16.0+cpu\n")
    opened = f"nltp._native.Engine('builtin:small', 'ltp', {{!r}}, None, {str(tmp_path)!r}).device"
    done = python("; ".join(f"print({opened.format(device)})" for device in ("auto", "auto", "cpu", "cuda")), **driver)
    notice, _, error = done.stderr.partition("Traceback")
    assert done.stdout.split() == ["cpu"] * 3 and notice.count("running on the CPU") == 1
    assert all("is not a CUDA build" in part and "pip install 'torch>=" in part for part in (notice, error))


def test_a_cpu_opens_no_libtorch(driver):
    done = python("nltp.LTP(device='cpu').analyze(SAMPLES); print(open('/proc/self/maps').read())", **driver)
    assert "_native" in done.stdout and str(installed_torch()) not in done.stdout and done.stderr == ""


@pytest.mark.parametrize("name", ["NLTP_KERNELS", "NLTP_PRECISION"])
def test_a_wrong_setting_is_named(name):
    assert f"ValueError: {name} must be" in python("nltp.LTP()", **{name: "maybe"}).stderr
