"""Prints each binding's throughput and one-sentence latency beside the Rust crate's, with all six tasks."""

import argparse
import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

import nltp

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from tests.workloads import LANGUAGES, Workload

BATCH_CHARACTERS = 20_000
SINGLE_CALLS = 50


def read_sentences(path: Path) -> list[str]:
    with path.open(encoding="utf-8") as file:
        text = file.read(BATCH_CHARACTERS)
    return [" ".join(span.text.split()) for span in nltp.sentences(text)]


def measure(workloads: dict[str, Workload], seconds: float) -> dict[tuple[str, str], list[float]]:
    """The languages take turns, so that a change in the machine's speed falls on all alike."""
    works = {"batch": 1, "single": SINGLE_CALLS}
    for work, count in works.items():  # this also warms them up
        if len({workload.run(work, count).words for workload in workloads.values()}) != 1:
            sys.exit("The bindings found different numbers of words.")
    timings = {(language, work): [] for language in workloads for work in works}
    deadline = time.monotonic() + seconds
    while True:
        for work, count in works.items():
            for language, workload in workloads.items():
                timings[language, work].append(workload.run(work, count).seconds / count)
        if time.monotonic() > deadline:
            return timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help=f"a UTF-8 file, of which {BATCH_CHARACTERS:,} characters are used")
    parser.add_argument("--seconds", type=float, default=35, help="how long to measure for (default: %(default)s)")
    arguments = parser.parse_args()
    try:
        sentences = read_sentences(arguments.text)
    except (OSError, UnicodeDecodeError) as error:
        parser.error(f"cannot read {arguments.text}: {error}")
    if not sentences:
        parser.error(f"{arguments.text} has no text")

    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as running:
        texts = Path(folder, "texts.txt")
        texts.write_text("\n".join(sentences), encoding="utf-8", newline="\n")
        workloads = {language: running.enter_context(Workload(language, texts)) for language in LANGUAGES}
        timings = measure(workloads, arguments.seconds)

    median = {key: statistics.median(values) for key, values in timings.items()}
    characters = sum(map(len, sentences))
    print(f"Rounds: {len(timings['Rust', 'batch'])}, of {len(sentences):,} sentences and {characters:,} characters.\n")
    print("| Binding | Characters/s | Of Rust's | One sentence, ms | Over Rust's |\n|---|--:|--:|--:|--:|")
    for language in LANGUAGES:
        batch, single = median[language, "batch"], median[language, "single"]
        print(
            f"| {language} | {characters / batch:,.0f} | {median['Rust', 'batch'] / batch:.0%} "
            f"| {single * 1000:.2f} | {single / median['Rust', 'single'] - 1:+.1%} |"
        )


if __name__ == "__main__":
    main()
