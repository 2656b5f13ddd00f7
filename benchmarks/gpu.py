"""Checks that a GPU gives the CPU's labels, and times it. `scripts/gpu-check` prepares a bare machine for this."""

import argparse
import os
import sys
from pathlib import Path

import nltp
from compare import read_texts
from contenders import TASKS, latency, throughput

LEAST_AGREEMENT = 0.995


def labels(ltp: nltp.LTP, sentences: list[list[str]]) -> list[object]:
    """Each given word's tag, entity tag, and arcs in the tree and in the semantic tree."""
    output = ltp.pipeline(sentences, ["pos", "ner", "dep", "sdp"], raw_format=True)
    arcs = [zip(tree["head"], tree["label"], strict=True) for tree in output.dep + output.sdp]
    return [label for layer in output.pos + output.ner + arcs for label in layer]


def opened(model: str, device: str, precision: str) -> nltp.LTP:
    os.environ["NLTP_PRECISION"] = precision
    return nltp.LTP(model, device=device)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a UTF-8 file of paragraphs, one a line")
    parser.add_argument("--model", default="small")
    parser.add_argument("--device", default="cuda", help="`cpu` runs the half-precision path without a GPU")
    parser.add_argument("--sentences", type=int, default=2000, help="how many to compare")
    arguments = parser.parse_args()
    sentences = read_texts(arguments.text)["sentences"]
    half = opened(arguments.model, arguments.device, "half")
    words = half.cut(sentences[: arguments.sentences])
    found, agreement = labels(half, words), {}
    for precision in ("float", "int8"):
        expected = labels(opened(arguments.model, "cpu", precision), words)
        agreement[precision] = sum(a == b for a, b in zip(found, expected, strict=True)) / len(found)
        print(f"{agreement[precision]:.2%} of {len(found):,} labels are as on the CPU in {precision}")
    for name, tasks in TASKS.items():
        call = lambda texts, tasks=tasks: half.pipeline(texts, tasks)  # noqa: E731
        print(f"{name}: {throughput(call, sentences):,.0f} characters/s, {latency(call, sentences):.2f} ms a sentence")
    return agreement["float"] < LEAST_AGREEMENT


if __name__ == "__main__":
    sys.exit(main())
