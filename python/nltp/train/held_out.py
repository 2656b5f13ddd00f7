"""Tells which training sentences repeat text that is kept for scoring."""

from collections.abc import Iterable

from .. import _native

SHARED_RUN = 20  # characters. A scored sentence may stand inside a paragraph that is split in another way


def _folded(text: str) -> str:
    return _native.fold("".join(text.split()))


def _runs(folded: str) -> Iterable[str]:
    return (folded[start : start + SHARED_RUN] for start in range(max(1, len(folded) - SHARED_RUN + 1)))


class HeldOut:
    """Holds a text that equals one of the sentences or shares a long run with one, in any width, case and spacing."""

    def __init__(self, sentences: Iterable[str] = ()) -> None:
        self._runs = {run for sentence in sentences for run in _runs(_folded(sentence))}

    def __contains__(self, text: str) -> bool:
        return bool(self._runs) and not self._runs.isdisjoint(_runs(_folded(text)))
