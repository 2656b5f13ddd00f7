"""The Python side of `__init__.py`."""

import itertools
import sys
import time
from pathlib import Path

from nltp import LTP


def reopen(text):
    other = LTP()
    return len(other.pos(other.seg([text])[1])[0])


texts = Path(sys.argv[1]).read_text("utf-8").splitlines()
ltp = LTP()
works = {
    "batch": lambda _: sum(len(document.words) for document in ltp.analyze(texts)),
    "single": lambda text: len(ltp.analyze(text).words),
    "json": lambda text: ltp.analyze(text).to_json().count('"deprel":'),
    "reopen": reopen,
}
for command in sys.stdin:
    work, count = command.split()
    start = time.perf_counter()
    words = sum(map(works[work], itertools.islice(itertools.cycle(texts), int(count))))
    print(time.perf_counter() - start, words, flush=True)
