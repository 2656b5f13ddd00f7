"""Times nltp beside LTP 4.2, spaCy, jieba and rjieba, each in a process of its own, and prints Markdown tables."""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import nltp

HERE = Path(__file__).parent
TASK_SETS = [(tasks, "sentences") for tasks in ("all", "lexical", "words")]
OTHER_TEXTS = [("all", "queries"), ("all", "paragraphs")]
WORDS = [("cut", "sentences"), ("loop", "sentences"), ("loop", "paragraphs"), ("tags", "sentences")]
INTERFACES = [(call, "sentences") for call in ("analyze", "to_dict", "staged")]


def read_texts(path: Path) -> dict[str, list[str]]:
    """Sentences, clauses as short as search queries, and paragraphs short enough that LTP truncates none."""
    lines = list(dict.fromkeys(path.read_text(encoding="utf-8-sig").splitlines()))
    sentences = list(dict.fromkeys(span.text for line in lines for span in nltp.sentences(line, max_length=400)))
    clauses = dict.fromkeys(clause for sentence in sentences for clause in re.findall(r"\w+", sentence))
    texts = {
        "sentences": [sentence for sentence in sentences if len(sentence) >= 4],
        "queries": [clause for clause in clauses if 3 <= len(clause) <= 12],
        "paragraphs": [line[:500] for line in lines if len(line) >= 200],
    }
    generator = random.Random(0)
    return {kind: generator.sample(found, min(len(found), 20_000)) for kind, found in texts.items() if found}


def measure(python: str, job: dict) -> dict | None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "job.json").write_text(json.dumps(job), encoding="utf-8")
        done = subprocess.run(
            [python, HERE / "contenders.py", Path(folder, "job.json")], capture_output=True, text=True
        )
    if done.returncode:
        print(f"Skipped {job['toolkit']} {job['model']}: {done.stderr.strip().splitlines()[-1:]}", file=sys.stderr)
        return None
    return json.loads(done.stdout.splitlines()[-1])


def print_table(results: dict[str, dict], column: int, title: str, form: str) -> None:
    cases = dict.fromkeys(case for result in results.values() for case in result["figures"])
    print(f"\n| {title} | {' | '.join(results)} |\n|---|{'--:|' * len(results)}")
    for case in cases:
        cells = (format(r["figures"][case][column], form) if case in r["figures"] else "" for r in results.values())
        print(f"| {case.replace(' ', ', ')} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a UTF-8 file of paragraphs, one a line")
    parser.add_argument("--peers", default=sys.executable, help="the Python that has the other toolkits")
    parser.add_argument("--ltp", default="LTP", help="the hub owner or folder that holds LTP's small and base")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--interfaces", action="store_true", help="also time the command, server and bindings")
    arguments = parser.parse_args()
    texts = read_texts(arguments.text)
    contenders = {
        "nltp small": ("nltp", "small", None, TASK_SETS + OTHER_TEXTS + INTERFACES),
        "one worker": ("nltp", "small", 1, TASK_SETS[:1]),
        "LTP small": ("ltp", f"{arguments.ltp}/small", None, TASK_SETS + OTHER_TEXTS),
        "nltp base": ("nltp", "base", None, TASK_SETS[:1]),
        "LTP base": ("ltp", f"{arguments.ltp}/base", None, TASK_SETS[:1]),
        "spaCy": ("spacy", "zh_core_web_sm", None, TASK_SETS),
        "nltp fast": ("nltp", "fast", None, WORDS),
        "jieba": ("jieba", "", None, WORDS),
        "rjieba": ("rjieba", "", None, WORDS),
    }
    results = {}
    for name, (toolkit, model, threads, cases) in contenders.items():
        job = {"toolkit": toolkit, "model": model, "device": arguments.device, "threads": threads, "texts": texts}
        job["cases"] = [case for case in cases if case[1] in texts]
        if result := measure(sys.executable if toolkit == "nltp" else arguments.peers, job):
            results[name] = result
    print_table(results, 0, "Characters/s", ",.0f")
    print_table(results, 1, "One text, ms", ".2f")
    print("\nPeak MB:", ", ".join(f"{name} {result['peak_mb']:,.0f}" for name, result in results.items()), flush=True)
    for script in ("command.py", "server.py", "bindings.py") if arguments.interfaces else ():
        print(flush=True)
        subprocess.run([sys.executable, HERE / script, arguments.text], check=True)


if __name__ == "__main__":
    main()
