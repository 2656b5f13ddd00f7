"""The same work in each language, in a process of its own, for the benchmark and the memory check.

A program takes a file of texts, one a line. For each `WORK COUNT` on its standard input it does the work that many
times, and prints the seconds taken and the words found. `batch` analyses all the texts in one call; `single` the next
text; `json` also renders it; `reopen` opens a model, runs two stages and closes it. C is measured through C++.
"""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import psutil

from .. import builds

LANGUAGES = {
    "Rust": lambda _: [builds.rust() / "workload"],
    "C and C++": lambda _: [builds.cmake() / "tests" / "cpp" / "workload"],
    "Java": lambda java_options: builds.java("Workload", *java_options),
    "Python": lambda _: [sys.executable, Path(__file__).with_name("workload.py")],
}


class Measurement(NamedTuple):
    seconds: float
    words: int


class Workload(subprocess.Popen):
    def __init__(self, language: str, texts: Path, java_options: tuple[str, ...] = ()) -> None:
        command = [*LANGUAGES[language](java_options), texts]
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def run(self, work: str, count: int) -> Measurement:
        print(work, count, file=self.stdin, flush=True)
        if not (reply := self.stdout.readline()):
            raise RuntimeError(f"{self.args} ended with {self.wait()}")
        seconds, words = reply.split()
        return Measurement(float(seconds), int(words))

    def resident_megabytes(self) -> float:
        """Less the pages of mapped files, which Linux drops at will, and so would hide a leak."""
        memory = psutil.Process(self.pid).memory_info()
        return (memory.rss - getattr(memory, "shared", 0)) / 1e6
