"""`now`: when each text was written."""

import datetime
from collections.abc import Iterable, Iterator, Mapping

from ._native import check_now

Now = datetime.date | str | None
Nows = Now | Iterable[Now]


def written(now: object) -> str:
    """A date, a datetime or their like as the core reads it, checked. A missing one, even pandas', is blank."""
    text = str(now)
    if not isinstance(now, str) and text in ("None", "NaT", "nan", "<NA>"):
        return ""
    check_now(text)
    return text


def dated(texts: Iterable[str], now: Nows) -> Iterator[tuple[str, str]]:
    """Each text with its time. One time serves them all."""
    if isinstance(now, bytes | Mapping):
        raise TypeError(f"now is {type(now).__name__}, not a date, a datetime, a string or an iterable of those")
    if isinstance(now, str) or not isinstance(now, Iterable):
        shared = written(now)
        yield from ((text, shared) for text in texts)
        return
    nows, missing, count = iter(now), object(), 0
    for text in texts:
        if (own := next(nows, missing)) is missing:
            raise ValueError(f"now has {count} times, but there are more texts: give one for each, or one for all")
        try:
            time = written(own)
        except ValueError as error:
            raise ValueError(f"item {count}: {error}") from None
        yield text, time
        count += 1
    if next(nows, missing) is not missing:
        raise ValueError(f"now has more times than the {count} texts: give one for each, or one for all")
