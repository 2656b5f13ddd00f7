"""How a stream's texts are gathered for each call."""

from collections.abc import Callable, Iterable, Iterator

from ._native import STREAM_BYTES_PER_WORKER


def batch_capacity(threads: int) -> int:
    return STREAM_BYTES_PER_WORKER * threads


def text_weight(text: str) -> int:
    """About its bytes, without the cost of encoding it. Empty texts take room too."""
    return 3 * len(text) + 8


def strings(texts: Iterable[str]) -> Iterator[str]:
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"item {index} is {type(text).__name__}, not str")
        yield text


def batches[Item](items: Iterable[Item], weight: Callable[[Item], int], threads: int) -> Iterator[list[Item]]:
    """Batches that keep `threads` workers busy, the last of which may be empty.

    If `items` fails, what came before the fault is delivered first.
    """
    batch: list[Item] = []
    size, capacity = 0, batch_capacity(threads)
    try:
        for item in items:
            if (more := weight(item)) >= capacity and batch:  # it may be refused, and must not take others with it
                yield batch
                batch, size = [], 0
            size += more
            batch.append(item)
            if size >= capacity:
                yield batch
                batch, size = [], 0
    except Exception:
        yield batch
        raise
    yield batch
