"""An exported model that a student imitates.

Its encoder reads each sentence once, and the output is kept on disk. Its heads, which cost little, then score the very
questions that the student is asked, so the student learns whole distributions and not just best labels.
"""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from tqdm import tqdm

from .. import _native
from ..catalog import locate
from ..files import replacing_file
from .batches import Batch, Questions
from .corpora import Passage
from .examples import IGNORED, NO_PAIRS, Example, Featurizer, Target
from .losses import IMPOSSIBLE, Scores, score
from .readers import DataError
from .recipe import task_of
from .storage import read_blueprint, read_prepared_script

_SHARD_SENTENCES = 2000


class Teacher:
    def __init__(self, name: str, device: torch.device) -> None:
        self.name, self.blueprint = name, read_blueprint(name)
        self._script, self._device = read_prepared_script(name, device), device
        self._digest = hashlib.sha256(_native.model_files(locate(name))[1]).digest()
        self._featurizer = Featurizer(self.blueprint)

    def labels(self, head: str) -> list[str]:
        if head not in self.blueprint.labels:
            raise DataError(f"the teacher {self.name} has no head {head}")
        return self.blueprint.labels[head]

    def read(self, texts: list[str], examples: list[Example], cache: Path) -> None:
        """Gives each example this teacher's vectors for its text, from `cache` where they were made before."""

        def read_shard(start: int) -> None:
            shard = slice(start, start + _SHARD_SENTENCES)
            file = cache / f"{hashlib.sha256(self._digest + repr(texts[shard]).encode()).hexdigest()[:24]}.npy"
            if not file.exists():
                vectors = self._encode(texts[shard])
                with replacing_file(file) as draft, draft.open("wb") as stream:
                    np.save(stream, vectors)
            ends = list(accumulate(len(example.tokens) for example in examples[shard]))
            for example, rows in zip(examples[shard], np.split(np.asarray(np.load(file, "r")), ends[:-1]), strict=True):
                example.vectors[self.name] = rows

        starts = range(0, len(texts), _SHARD_SENTENCES)
        threads = torch.get_num_threads()
        torch.set_num_threads(1)  # a shard for each core is faster than sharing each operator
        try:
            with ThreadPoolExecutor(threads) as pool:
                list(tqdm(pool.map(read_shard, starts), f"{self.name} reads", len(starts), leave=False, disable=None))
        finally:
            torch.set_num_threads(threads)

    def _encode(self, texts: list[str]) -> NDArray[np.float16]:
        examples = [self._featurizer.example(Passage(text, {})) for text in texts]
        if None in examples:
            raise DataError(f"the teacher {self.name} has a shorter window than the student")
        waiting = sorted(filter(None, examples), key=lambda example: len(example.tokens))
        vectors: dict[Example | None, NDArray[np.float16]] = {}
        while waiting:
            count = max(1, (512 if self._device.type == "cpu" else 16384) // len(waiting[-1].tokens))
            batch, waiting = Batch(waiting[-count:]), waiting[:-count]
            with torch.no_grad(), torch.jit.optimized_execution(False):  # type: ignore[attr-defined]
                hidden = self._script(batch.tokens, batch.shapes, batch.groups).half().cpu().numpy()
            vectors |= {example: hidden[row : row + len(example.tokens)] for example, row in batch.first_row.items()}
        return np.concatenate([vectors[example] for example in examples])

    def hidden(self, batch: Batch) -> Tensor:
        """This teacher's vectors in the batch's rows, with zeros for sentences that it has not read."""
        read = [
            (row, example.vectors[self.name])
            for example, row in batch.first_row.items()
            if self.name in example.vectors
        ]
        hidden = np.zeros((len(batch.tokens), read[0][1].shape[1]), np.float16)
        for row, vectors in read:
            hidden[row : row + len(vectors)] = vectors
        return torch.from_numpy(hidden).to(self._device).float()

    def _score(self, head: str, hidden: Tensor, questions: Questions) -> Scores:
        with torch.no_grad(), torch.jit.optimized_execution(False):  # type: ignore[attr-defined]
            return score(task_of(head), getattr(self._script.heads, head), hidden, questions)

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

    def pose(self, head: str, hidden: Tensor, batch: Batch, examples: list[Example]) -> None:
        """Gives examples that have no target for `head` one about the teacher's own words, arcs and predicates."""
        examples = [example for example in examples if head not in example.targets]
        task = task_of(head)
        if task in ("seg", "ner"):
            for example in examples:
                example.targets[head] = _unit_target(example)
            return
        if not examples:
            return
        seg = next(scheme.heads["seg"] for scheme in self.blueprint.schemes.values() if head in scheme.heads.values())
        units = {example: _unit_target(example) for example in examples}
        for example, places in self._answers(seg, hidden, batch, units).items():
            starts = np.logaddexp(places[:, 0], places[:, 3]) > np.logaddexp(places[:, 1], places[:, 2])  # B, S; I, E
            starts[0] = True
            rows = np.concatenate([[0], starts.nonzero()[0] + 1], dtype=np.int32)
            example.targets[head] = Target(rows, np.where(rows == 0, IGNORED, 0).astype(np.int32), NO_PAIRS)
        if task == "pos":
            return
        for example, scores in self._answers(head, hidden, batch, {e: e.targets[head] for e in examples}).items():
            if task == "srl":
                chosen = np.repeat(scores > -1, len(scores) + 1, 1)  # a student also meets the doubtful predicates
                chosen[:, 0] = False
            else:
                chosen = (scores == scores.max(1, keepdims=True)) | (scores > 0) & (task == "sdp")
            first, second = chosen.nonzero()
            pairs = np.stack([first + 1, second, np.zeros_like(first)], 1).astype(np.int32)
            example.targets[head] = Target(example.targets[head].rows, example.targets[head].tags, pairs)

    def _answers(
        self, head: str, hidden: Tensor, batch: Batch, targets: dict[Example, Target]
    ) -> dict[Example, NDArray[np.float32]]:
        ordered = sorted(targets, key=lambda example: len(targets[example].rows))  # as `Questions` has them
        questions = Questions.of(task_of(head), [(batch.first_row[example], targets[example]) for example in ordered])
        ends = list(accumulate(int((targets[example].tags != IGNORED).sum()) for example in ordered))
        return dict(
            zip(ordered, np.split(self._score(head, hidden, questions).items.cpu().numpy(), ends[:-1]), strict=True)
        )


def _unit_target(example: Example) -> Target:
    tags = np.zeros(len(example.tokens), np.int32)
    tags[[0, -1]] = IGNORED
    return Target(np.arange(len(tags), dtype=np.int32), tags, NO_PAIRS)
