"""How time and memory grow with one text, a stream and a dictionary. Times are CPU seconds; memory needs Linux."""

import argparse
import itertools
import multiprocessing
import random
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from nltp import LTP

MB = 1_000_000


def memory(field: str) -> float:
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def one_text(seed: str, size: int) -> str:
    text = (seed * (size // len(seed.encode()) + 1)).encode()[:size].decode(errors="ignore")
    ltp = LTP()
    return f"{cpu_seconds(lambda: ltp.analyze(text)):.2f} s, {memory('VmHWM'):.0f} MB"


def texts(prose: str) -> None:
    seeds = {
        "Prose": prose,
        "No punctuation": re.sub(r"\W", "", prose),
        "One character, repeated": "哈",
        "One Latin word": "a",
        "Only spaces": " ",
    }
    print("| One text, six tasks: time and peak memory | 1 MB | 10 MB |\n|---|--:|--:|")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name, seed in seeds.items():
            print(
                f"| {name} | {' | '.join(pool.apply(one_text, (seed, size)) for size in (MB, 10 * MB))} |", flush=True
            )


def stream(prose: str, megabytes: int) -> None:
    done, mark = 0, megabytes * MB // 10
    print("\nA stream's MB, and resident MB:", end="")
    for document in LTP().stream(itertools.cycle(prose.splitlines())):
        done += len(document.text.encode())
        if done >= mark:
            print(f" {done // MB}: {memory('VmRSS'):.0f};", end="", flush=True)
            mark += megabytes * MB // 10
        if done >= megabytes * MB:
            break
    print()


def dictionary(prose: str) -> None:
    """The entries have the text's own characters, and its first 2,000 words of two or more are among them."""
    plain, loaded, lines = LTP(), LTP(), prose[:60_000].splitlines()
    characters, generator = re.sub(r"[^一-鿿]", "", prose[:MB]), random.Random(0)
    words = set(list(dict.fromkeys(word for cut in plain.cut(lines) for word in cut if word[1:].isalpha()))[:2000])
    while len(words) < 1_000_000:
        words.add("".join(generator.choices(characters, k=generator.randint(3, 6))))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "words.txt")
        path.write_text("".join(f"{word} 3 n\n" for word in words), encoding="utf-8")
        print(f"\nA million entries load in {cpu_seconds(lambda: loaded.init_dict(path)):.2f} s", end="")
    rounds = [[cpu_seconds(lambda ltp=ltp: ltp.analyze(lines)) for ltp in (plain, loaded)] for _ in range(7)]
    without, with_entries = map(min, zip(*rounds, strict=True))
    print(f", and cost {with_entries / without - 1:.1%} of the time of six tasks.")
    for count in (10_000, 100_000):
        ltp, some = LTP(), list(itertools.islice(words, count))
        seconds = cpu_seconds(lambda ltp=ltp, some=some: list(map(ltp.add_word, some)))
        print(f"{count:,} calls of add_word: {seconds:.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a UTF-8 file of paragraphs, one a line")
    parser.add_argument("--only", choices=["texts", "stream", "dictionary"])
    parser.add_argument("--megabytes", type=int, default=100, help="of the stream")
    arguments = parser.parse_args()
    prose = arguments.text.read_text(encoding="utf-8-sig")
    parts = {"texts": texts, "stream": lambda prose: stream(prose, arguments.megabytes), "dictionary": dictionary}
    for name, part in parts.items():
        if arguments.only in (None, name):
            part(prose)


if __name__ == "__main__":
    main()
