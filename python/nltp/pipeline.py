"""LTP 4.2's `pipeline`."""

from collections import OrderedDict
from collections.abc import Iterable
from typing import Any

from ._native import Engine

# In the order of the output: each field's task, its shape, and its shape under `raw_format`.
_FIELDS = {
    "cws": ("seg", "words", "words"),
    "pos": ("pos", "tags", "tags"),
    "ner": ("ner", "entities", "entity_tags"),
    "srl": ("srl", "frames", "role_tags"),
    "dep": ("dep", "dep_columns", "dep_columns"),
    "sdp": ("sdp", "sdp_columns", "sdp_columns"),
    "sdpg": ("sdp", "graph_triples", "graph_triples"),
}


class LTPOutput(OrderedDict[str, Any]):
    """The tasks that were asked for, by key, attribute or position. Another task's attribute is None."""

    def __getattr__(self, name: str) -> Any:
        if name not in _FIELDS:
            raise AttributeError(f"no task is named {name!r}")
        return self.get(name)

    def __getitem__(self, key: str | int | slice) -> Any:
        return super().__getitem__(key) if isinstance(key, str) else self.to_tuple()[key]

    def to_tuple(self) -> tuple[Any, ...]:
        return tuple(self.values())


class Pipeline:
    _engine: Engine

    def pipeline(
        self,
        inputs: str | Iterable[str] | Iterable[Iterable[str]],
        tasks: Iterable[str] | None = None,
        raw_format: bool = False,
        return_dict: bool = True,
    ) -> Any:
        """Analyses one sentence or a batch into an `LTPOutput`. Without `cws` in `tasks`, sentences are word lists."""
        if tasks is None:
            tasks = [field for field, (task, *_) in _FIELDS.items() if task in self._engine.tasks]
        wanted = {"cws" if task == "seg" else task for task in ([tasks] if isinstance(tasks, str) else tasks)}
        if unknown := wanted - _FIELDS.keys():
            raise ValueError(f"unknown task {unknown.pop()!r}: choose among {', '.join(_FIELDS)}")
        given = "cws" not in wanted
        if given and isinstance(inputs, str):
            raise TypeError("without 'cws' in tasks the input must be words, not str: add 'cws'")

        batch: Any = list(inputs) if given else inputs
        is_single = bool(batch) and isinstance(batch[0], str) if given else isinstance(batch, str)
        fields = [field for field in _FIELDS if field in wanted]
        shapes = [_FIELDS[field][2 if raw_format else 1] for field in fields]
        columns = self._engine.shaped([batch] if is_single else batch, given, shapes, False)
        output = LTPOutput(zip(fields, [column[0] for column in columns] if is_single else columns, strict=True))
        return output if return_dict else output.to_tuple()

    __call__ = pipeline
