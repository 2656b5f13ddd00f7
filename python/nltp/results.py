"""The lists that a document gives, which a caller may change without changing the document."""

import sys
from collections.abc import Callable
from typing import Any


class _Loan(list[Any]):
    """A list that knows whether it has been changed."""

    is_changed = False

    def __reduce__(self) -> tuple[type[list[Any]], tuple[list[Any]]]:
        return list, (list(self),)


def _noting_change(method: Callable[..., Any]) -> Callable[..., Any]:
    def change(self: _Loan, /, *arguments: Any, **options: Any) -> Any:
        self.is_changed = True
        return method(self, *arguments, **options)

    return change


for _name in ("append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"):
    setattr(_Loan, _name, _noting_change(getattr(list, _name)))
for _name in ("__setitem__", "__delitem__", "__iadd__", "__imul__"):
    setattr(_Loan, _name, _noting_change(getattr(list, _name)))


class Lender:
    """Gives each caller a list of its own. A copy each time would make `doc.words[i]` in a loop quadratic, so the last
    list is lent again if it is unchanged and nobody holds it."""

    __slots__ = ("_items", "_last", "_own_references")

    def __init__(self, items: list[Any]) -> None:
        self._items = items
        self._last = _Loan(items)
        self._own_references = sys.getrefcount(self._last)

    def lend(self) -> list[Any]:
        is_held = sys.getrefcount(self._last) > self._own_references
        # heapq's functions change a list without calling its methods.
        if is_held or self._last.is_changed or len(self._last) != len(self._items):
            self._last = _Loan(self._items)
        return self._last
