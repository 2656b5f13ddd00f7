"""Compares the JSON documents on standard input with this machine's for a file's lines: `agreement.py NAME FILE`."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

from nltp import LTP

LEAST_SHARE = 0.995


def items(lines: Iterable[str | bytes]) -> set[tuple[int, int, str]]:
    """Every word with its tag and arc, and every entity, edge and frame."""
    return {
        (number, sentence["start"], json.dumps(item))
        for number, line in enumerate(lines)
        for sentence in json.loads(line)["sentences"]
        for layer in ("words", "entities", "edges", "frames")
        for item in sentence[layer]
    }


if __name__ == "__main__":
    documents = LTP(device="cpu").analyze(Path(sys.argv[2]).read_text("utf-8").removesuffix("\n").split("\n"))
    found, expected = items(sys.stdin.buffer), items(document.to_json() for document in documents)
    share = len(found & expected) / max(len(found), len(expected))
    print(f"{sys.argv[1]}: {share:.2%} of {len(expected):,} words, entities, edges and frames are the same")
    sys.exit(share < LEAST_SHARE)
