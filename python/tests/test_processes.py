"""Threads, child processes, signals, other processors' paths, and a host that uses torch itself."""

import json
import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from guarantees import SAMPLES

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


def run(program, **environment):
    source = f"import nltp\nSAMPLES = {SAMPLES!a}\n{textwrap.dedent(program)}"
    done = subprocess.run(
        [sys.executable, "-c", source], env=os.environ | environment, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_one_instance_serves_many_threads(ltp):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ltp.analyze, SAMPLES * 20)) == ltp.analyze(SAMPLES) * 20


def test_inference_imports_neither_torch_nor_transformers():
    program = "import sys; nltp.LTP().pipeline(SAMPLES); print({'torch', 'transformers', 'numpy'} & set(sys.modules))"
    assert run(program) == "set()"


@posix
@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_children_get_the_same_results_even_while_the_parent_is_busy(method):
    program = f"""
        import multiprocessing, threading
        ltp = nltp.LTP()
        ltp.add_word("叫汤", force=True)
        expected = ltp.analyze(SAMPLES)
        busy = threading.Thread(target=ltp.analyze, args=[SAMPLES * 200])
        busy.start()
        with multiprocessing.get_context("{method}").Pool(2) as pool:
            print(pool.map(ltp.analyze, SAMPLES, 4) == expected)
        busy.join()
    """
    assert run(program) == "True"


@posix
def test_a_forked_child_uses_the_inherited_instance():
    program = """
        import os
        ltp = nltp.LTP()
        expected = ltp.analyze(SAMPLES)
        if os.fork() == 0:
            os._exit(7 if ltp.analyze(SAMPLES) == expected else 1)
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert run(program) == "7"


@posix
def test_a_signal_stops_a_long_call_and_the_instance_goes_on():
    # Left alone, this call would outlast the time limit of `run`.
    program = """
        import signal
        ltp = nltp.LTP(threads=1)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        texts = [SAMPLES[2] * 100] * 8000
        signal.setitimer(signal.ITIMER_REAL, 1)
        try:
            ltp.analyze(texts)
        except KeyboardInterrupt:
            print(len(ltp.cut(SAMPLES[0])))
    """
    assert run(program) == "7"


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_the_default_thread_count_follows_the_cpus_that_may_be_used():
    program = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]); print(nltp.LTP().threads)"
    assert run(program) == "1"


@pytest.mark.parametrize(
    "environment",
    [
        {"NLTP_PRECISION": "float"},
        {"NLTP_CPU": "portable"},
    ],
    ids=str,
)
def test_other_processors_paths_give_nearly_the_same_results(ltp, environment):
    program = "import json; print(json.dumps([d.to_dict() for d in nltp.LTP(device='cpu').analyze(SAMPLES)]))"

    def items(documents):
        words = [(i, w) for i, d in enumerate(documents) for s in d["sentences"] for w in s["words"]]
        return {(i, w["start"], w["end"], w[key]) for i, w in words for key in ("pos", "deprel")}

    ours, theirs = items([d.to_dict() for d in ltp.analyze(SAMPLES)]), items(json.loads(run(program, **environment)))
    assert len(ours & theirs) >= 0.95 * len(ours | theirs)
