"""Times one toolkit in this process, and prints JSON. `compare.py` runs it, in whichever Python has that toolkit."""

import json
import resource
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

TASKS = {"words": ["cws"], "lexical": ["cws", "pos", "ner"], "all": ["cws", "pos", "ner", "srl", "dep", "sdp"]}
SECONDS = 1.5  # for each figure, or as long as the texts last
LEAST_CHARACTERS = 10_000  # fewer would leave LTP too few texts to sort into even batches
Analyser = Callable[[list[str]], object]


def nltp_calls(model: str, device: str, threads: int | None) -> dict[str, Analyser]:
    from nltp import LTP

    ltp = LTP(model, device=device, threads=threads)

    def staged(texts: list[str]) -> object:
        _, hidden = ltp.seg(texts)
        return [stage(hidden) for stage in (ltp.pos, ltp.ner, ltp.dep, ltp.sdp, ltp.srl)]

    calls = {name: lambda texts, tasks=tasks: ltp.pipeline(texts, tasks) for name, tasks in TASKS.items()}
    return calls | {
        "cut": ltp.cut,
        "loop": lambda texts: [ltp.cut(text) for text in texts],
        "tags": lambda texts: ltp.pipeline(texts, ["cws", "pos"]),
        "analyze": ltp.analyze,
        "to_dict": lambda texts: [d.to_dict() for d in ltp.analyze(texts)],
        "staged": staged,
    }


def ltp_calls(model: str, device: str, threads: int | None) -> dict[str, Analyser]:
    from ltp import LTP

    ltp = LTP(model).to(device)
    size = 8 if device == "cpu" else 256

    def in_batches(texts: list[str], tasks: list[str]) -> object:
        ordered = sorted(texts, key=len)  # LTP pads a batch to its longest text
        return [ltp.pipeline(ordered[start : start + size], tasks) for start in range(0, len(ordered), size)]

    return {name: lambda texts, tasks=tasks: in_batches(texts, tasks) for name, tasks in TASKS.items()}


def one_by_one(cut: Callable[[str], object], tag: Callable[[str], object]) -> dict[str, Analyser]:
    calls = {"cut": cut, "loop": cut, "tags": tag}
    return {name: lambda texts, call=call: [call(text) for text in texts] for name, call in calls.items()}


def jieba_calls(model: str, device: str, threads: int | None) -> dict[str, Analyser]:
    import jieba.posseg

    return one_by_one(jieba.lcut, jieba.posseg.lcut)


def rjieba_calls(model: str, device: str, threads: int | None) -> dict[str, Analyser]:
    import rjieba

    return one_by_one(rjieba.cut, rjieba.tag)


def spacy_calls(model: str, device: str, threads: int | None) -> dict[str, Analyser]:
    import spacy

    nlp = spacy.load(model)
    disabled = {"lexical": ["parser"], "all": []}
    calls = {name: lambda texts, off=off: list(nlp.pipe(texts, disable=off)) for name, off in disabled.items()}
    return calls | {"words": lambda texts: [nlp.make_doc(text) for text in texts]}


def seconds(call: Analyser, texts: list[str]) -> float:
    start = time.perf_counter()
    call(texts)
    return time.perf_counter() - start


def throughput(call: Analyser, texts: list[str]) -> float:
    """Characters a second in one call, which grows until it takes long enough to time."""
    count = 1 + LEAST_CHARACTERS * len(texts) // sum(map(len, texts))
    while True:
        taken = seconds(call, texts[:count])
        if taken > SECONDS / 2 or count >= len(texts):
            return sum(map(len, texts[:count])) / taken
        count = int(count * min(16, SECONDS / taken))


def latency(call: Analyser, texts: list[str]) -> float:
    """The median milliseconds of a call with one text."""
    deadline, times = time.monotonic() + SECONDS, []
    for text in texts[:300]:
        times.append(seconds(call, [text]) * 1000)
        if time.monotonic() > deadline and len(times) >= 9:
            break
    return statistics.median(times)


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    makers = {"nltp": nltp_calls, "ltp": ltp_calls, "jieba": jieba_calls, "rjieba": rjieba_calls, "spacy": spacy_calls}
    calls = makers[job["toolkit"]](job["model"], job["device"], job["threads"])
    figures = {}
    for name, kind in job["cases"]:
        if name in calls:
            texts = job["texts"][kind]
            seconds(calls[name], texts[-4:])
            figures[f"{name} {kind}"] = [throughput(calls[name], texts), latency(calls[name], texts[::-1])]
    print(json.dumps({"figures": figures, "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}))


if __name__ == "__main__":
    main()
