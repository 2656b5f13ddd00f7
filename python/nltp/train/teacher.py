"""An exported model that a student imitates.

Its encoder reads each sentence once, and the output is kept. Its heads, which cost little, then score the very
questions that the student is asked, so the student learns whole distributions and not just best labels.
"""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from .. import _native
from ..catalog import locate
from .batches import Batch, Questions, consecutive_parts
from .corpora import Passage
from .examples import Examples, Featurizer, Targets
from .losses import IMPOSSIBLE, Scores, score
from .network import Blueprint, Network
from .network.layers import Dense, has_bfloat16
from .pseudo_labels import pseudo_targets
from .ragged import Integers
from .readers import DataError
from .recipe import task_of
from .storage import read_blueprint, read_weights

_Result = TypeVar("_Result")


class Teacher:
    def __init__(self, name: str, device: torch.device) -> None:
        self.name, self._device = name, device
        self._batch_rows = 512 if device.type == "cpu" else 65536

    @cached_property
    def blueprint(self) -> Blueprint:
        return read_blueprint(self.name)

    @cached_property
    def _network(self) -> Network:
        with torch.random.fork_rng([]):  # a resumed run must draw what an unbroken one would
            network = Network(self.blueprint).eval().requires_grad_(False)
        network.load_state_dict(read_weights(self.name))
        network.pack_blocks(self._device.type == "cuda")
        for layer in network.modules():
            if isinstance(layer, Dense) and has_bfloat16(self._device):
                layer.bfloat16_products, layer.weight.data = True, layer.weight.data.bfloat16()
        return network.to(self._device)

    @cached_property
    def _engine(self) -> _native.Network:
        return _native.Network(locate(self.name), with_heads=False)

    def _encode(self, batch: Batch) -> Tensor:
        if self._device.type == "cuda":
            return self._network.forward(batch.tokens, batch.shapes, batch.groups)[: batch.rows]
        tokens, shapes = batch.tokens[: batch.rows].tolist(), batch.shapes[: batch.rows].tolist()
        vectors = self._engine.encode(tokens, shapes, batch.lengths.tolist()).floats()
        return torch.frombuffer(vectors, dtype=torch.float32).view(batch.rows, -1)

    @cached_property
    def _digest(self) -> bytes:
        return hashlib.sha256(_native.model_files(locate(self.name))[1]).digest()

    def labels(self, head: str) -> list[str]:
        if head not in self.blueprint.labels:
            raise DataError(f"the teacher {self.name} has no head {head}")
        return self.blueprint.labels[head]

    def read(self, texts: list[str], cache: Path) -> Tensor:
        """The encoder's vectors for texts that come shortest first, end to end: [rows, width]."""
        kept, examples = Featurizer(self.blueprint).examples(Passage(text, {}) for text in texts)
        if len(kept) < len(texts):
            raise DataError(f"the teacher {self.name} has a shorter window than the student")
        size = (len(examples.tokens.values), self._network.encoder.width)
        if self._device.type == "cuda" and 2 * size[0] * size[1] < 0.6 * torch.cuda.mem_get_info()[0]:
            # A GPU reads again sooner than a disk would give the vectors back.
            vectors = torch.empty(size, dtype=torch.half, device=self._device)
            is_read = np.zeros(len(texts), bool)
        else:
            stem = cache / hashlib.sha256(self._digest + repr(texts).encode()).hexdigest()[:24]
            vectors = torch.from_numpy(_mapped(stem.with_suffix(".vectors"), np.float16, size))
            is_read = _mapped(stem.with_suffix(".done"), bool, (len(texts),))

        def read_batch(sentences: Integers) -> None:
            if not is_read[sentences].all():
                batch, start = Batch(examples, sentences), examples.tokens.starts[sentences[0]]
                vectors[start : start + batch.rows] = self._encode(batch)
                is_read[sentences] = True

        self._each_batch("reads", examples, read_batch)
        return vectors

    def pseudo_label(self, heads: list[str], examples: Examples, vectors: Tensor) -> dict[str, Targets]:
        """Targets for `heads` that are about this teacher's own words, arcs and predicates."""
        schemes = [scheme.heads for scheme in self.blueprint.schemes.values()]
        segmenters = {head: next(s["seg"] for s in schemes if head in s.values()) for head in heads}

        def label_batch(sentences: Integers) -> dict[str, Targets]:
            lengths, start = examples.tokens.lengths[sentences], examples.tokens.starts[sentences[0]]
            hidden = vectors[start : start + lengths.sum()].to(self._device).float()
            return pseudo_targets(
                segmenters, lengths, lambda head, q: self._score(head, hidden, q.to(self._device)).items
            )

        parts = self._each_batch("labels", examples, label_batch)
        return {head: Targets.joined([part[head] for part in parts]) for head in heads}

    def _each_batch(self, doing: str, examples: Examples, work: Callable[[Integers], _Result]) -> list[_Result]:
        def run(sentences: Integers) -> _Result:
            with torch.no_grad():
                return work(sentences)

        batches, threads = consecutive_parts(examples.tokens.lengths, self._batch_rows), torch.get_num_threads()
        torch.set_num_threads(1)  # a batch for each core is faster than sharing each operator
        pool = ThreadPoolExecutor(threads if self._device.type == "cpu" else 3)
        try:
            return list(tqdm(pool.map(run, batches), f"{self.name} {doing}", len(batches), leave=False, disable=None))
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)

    def _score(self, head: str, hidden: Tensor, questions: Questions) -> Scores:
        with torch.no_grad():
            return score(self._network.heads[head], hidden, questions)

    def scores(self, head: str, hidden: Tensor, questions: Questions, labels: list[str]) -> Scores:
        """Scores in the order of the student's `labels`, which include the teacher's."""
        scores = self._score(head, hidden, questions)
        if labels == self.labels(head):
            return scores
        columns = [labels.index(label) for label in self.labels(head)]

        def spread(values: Tensor, filler: float = IMPOSSIBLE) -> Tensor:
            wide = values.new_full((len(values), len(labels)), filler)
            wide[:, columns] = values
            return wide

        return Scores(
            spread(scores.items) if task_of(head) in ("seg", "pos", "ner") else scores.items,
            None if scores.pairs is None else spread(scores.pairs),
            None if scores.transitions is None else spread(spread(scores.transitions, 0).T, 0).T,
        )


def _mapped(file: Path, dtype: type, shape: tuple[int, ...]) -> np.memmap[Any, Any]:
    """An array on disk, which starts as zeros."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch()
    return np.memmap(file, dtype, "r+", shape=shape)
