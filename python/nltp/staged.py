"""The paper's staged API, with the signatures and result shapes of LTP 4.1."""

from collections.abc import Iterable
from typing import Any, Literal, overload

from ._native import Engine, Hidden
from .splitting import StnSplit

Arc = tuple[int, int, str]  # word, head, label: counted from 1, and head 0 is the root
Range = tuple[str, int, int]  # label, first word, last word: counted from 0


class Staged:
    """Each stage gives an item per sentence. `hidden` keeps the encoder's output, so no stage runs that again."""

    _engine: Engine

    def _stage(self, hidden: Hidden, shape: str) -> list[Any]:
        if not isinstance(hidden, Hidden):
            raise TypeError(f"expected the `hidden` that seg() returns, not {type(hidden).__name__}")
        return self._engine.shaped(hidden, False, [shape], False)[0]

    def seg(
        self, inputs: Iterable[str] | Iterable[Iterable[str]], truncation: bool = True, is_preseged: bool = False
    ) -> tuple[list[list[str]], Hidden]:
        """Each input is one sentence or, if `is_preseged`, its words. Nothing is truncated, whatever `truncation`."""
        return self._engine.seg(inputs, is_preseged)

    def pos(self, hidden: Hidden) -> list[list[str]]:
        return self._stage(hidden, "tags")

    @overload
    def ner(self, hidden: Hidden, as_entities: Literal[True] = True) -> list[list[Range]]: ...
    @overload
    def ner(self, hidden: Hidden, as_entities: Literal[False]) -> list[list[str]]: ...
    def ner(self, hidden: Hidden, as_entities: bool = True) -> list[Any]:
        """Entities as word ranges, or a BIOES tag per word."""
        return self._stage(hidden, "entity_ranges" if as_entities else "entity_tags")

    @overload
    def srl(self, hidden: Hidden, keep_empty: Literal[True] = True) -> list[list[list[Range]]]: ...
    @overload
    def srl(self, hidden: Hidden, keep_empty: Literal[False]) -> list[list[tuple[int, list[Range]]]]: ...
    def srl(self, hidden: Hidden, keep_empty: bool = True) -> list[Any]:
        """Every word's arguments, or `(predicate, arguments)` for the words that have some."""
        sentences = self._stage(hidden, "role_ranges")
        return sentences if keep_empty else [[item for item in enumerate(words) if item[1]] for words in sentences]

    @overload
    def dep(self, hidden: Hidden, fast: bool = False, as_tuple: Literal[True] = True) -> list[list[Arc]]: ...
    @overload
    def dep(
        self, hidden: Hidden, fast: bool = False, *, as_tuple: Literal[False]
    ) -> tuple[list[list[int]], list[list[str]]]: ...
    def dep(self, hidden: Hidden, fast: bool = False, as_tuple: bool = True) -> Any:
        """Arcs, or `(heads, labels)`. The result is a tree even if `fast`."""
        if as_tuple:
            return self._stage(hidden, "dep_triples")
        trees = self._stage(hidden, "dep_columns")
        return [tree["head"] for tree in trees], [tree["label"] for tree in trees]

    def sdp(self, hidden: Hidden, mode: str | bool = "mix", *, graph: bool = True) -> list[list[Arc]]:
        """The best tree for the mode `tree` or for `graph=False`, and otherwise the whole graph."""
        return self._stage(hidden, "sdp_triples" if mode in ("tree", False) or not graph else "graph_triples")

    @staticmethod
    def sent_split(inputs: Iterable[str], flag: str = "all", limit: int = 510) -> list[str]:
        """One flat list of sentences, ended by Chinese stops (`zh`), Western ones (`en`) or `all`."""
        if flag not in ("all", "zh", "en"):
            raise ValueError(f"flag must be all, zh or en, not {flag!r}")
        return StnSplit(use_zh=flag != "en", use_en=flag != "zh").batch_split(inputs, limit=limit)
