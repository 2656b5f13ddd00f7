"""The command's start-up, and its throughput and memory beside the library's, as Markdown tables."""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

COMMAND = [sys.executable, "-m", "nltp"]
LIBRARY = """
import sys, nltp
with open(sys.argv[1], encoding="utf-8-sig") as lines:
    for document in nltp.LTP().stream(line.rstrip("\\n") for line in lines):
        pass
"""


def measure(command: list[str]) -> tuple[float, float, float]:
    """A process's seconds from start to exit, its CPU seconds, and its peak resident megabytes."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="UTF-8 text, a document a line")
    parser.add_argument("--formats", nargs="+", default=["jsonl"], help="each is a run with all six tasks")
    parser.add_argument("--repeats", type=int, default=5, help="of the start-up measurements")
    arguments = parser.parse_args()
    with arguments.file.open(encoding="utf-8-sig") as lines:
        characters = sum(len(line.rstrip("\n")) for line in lines)

    print(f"| Command | Seconds (median of {arguments.repeats}) |\n|---|---|")
    for argument in ("--help", "他叫汤姆去拿外衣。"):
        seconds = statistics.median(measure([*COMMAND, argument])[0] for _ in range(arguments.repeats))
        print(f"| `nltp {argument}` | {seconds:.2f} |")

    print(f"\n{arguments.file.stat().st_size / 1e6:.1f} MB, {characters:,} characters, six tasks, start-up included:\n")
    print("| Run | Characters/s | Of the library's | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    runs = {"`LTP().stream`, results unused": [sys.executable, "-c", LIBRARY, str(arguments.file)]}
    for format in arguments.formats:
        options = ["--format", format, "--tasks", "pos,ner,dep,sdp,srl", "--quiet"]
        runs[f"`nltp analyze --format {format}`"] = [*COMMAND, "analyze", str(arguments.file), *options]
    library = 0.0
    for name, command in runs.items():
        seconds, cpu, memory = measure(command)
        library = library or seconds
        print(
            f"| {name} | {characters / seconds:,.0f} | {library / seconds:.0%} | {cpu:.1f} | {memory:.0f} |", flush=True
        )


if __name__ == "__main__":
    main()
