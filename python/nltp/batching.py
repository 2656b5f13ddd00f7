"""How much text a stream gathers for one call."""

from ._native import STREAM_BYTES_PER_WORKER


def batch_capacity(threads: int) -> int:
    return STREAM_BYTES_PER_WORKER * threads


def text_weight(text: str) -> int:
    """About its bytes, without the cost of encoding it. Empty texts take room too."""
    return 3 * len(text) + 8
