"""Chunks of whole sentences with their offsets, as for a search index: python chunks.py FILE [SIZE]"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import nltp


class Chunk(NamedTuple):
    text: str
    start: int
    end: int


def chunks(text: str, size: int = 300, overlap: int = 0) -> Iterator[Chunk]:
    """Chunks of at most `size` characters. Each repeats up to `overlap` sentences of the one before, if they fit."""
    held: list[nltp.SentenceSpan] = []
    for sentence in nltp.sentences(text, max_length=size):
        if held and sentence.end - held[0].start > size:
            yield Chunk(text[held[0].start : held[-1].end], held[0].start, held[-1].end)
            held = [kept for kept in held[max(len(held) - overlap, 0) :] if sentence.end - kept.start <= size]
        held.append(sentence)
    if held:
        yield Chunk(text[held[0].start : held[-1].end], held[0].start, held[-1].end)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    try:
        for chunk in chunks(Path(sys.argv[1]).read_text("utf-8-sig"), *map(int, sys.argv[2:])):
            print(json.dumps(chunk._asdict(), ensure_ascii=False))
    except (OSError, ValueError) as error:
        sys.exit(str(error))
