"""The words, arcs and predicates that a teacher finds in unlabelled text, on which it and its student are compared."""

from collections.abc import Callable
from functools import cache

import numpy as np
from torch import Tensor

from .batches import Questions
from .examples import IGNORED, Targets
from .ragged import Integers, Ragged, ranges, starts_of
from .recipe import task_of

_LIKELY_PREDICATE = -1  # below the threshold of 0, so that a student also meets the doubtful ones


def pseudo_targets(
    segmenters: dict[str, str], lengths: Integers, answer: Callable[[str, Questions], Tensor]
) -> dict[str, Targets]:
    """Targets for each head, on the words of its segmenter, for a batch of sentences with `lengths` rows."""
    first_rows, no_pairs = starts_of(lengths), Targets.none(len(lengths)).pairs
    positions = ranges(np.zeros_like(lengths), lengths).astype(np.int16)
    is_unit = (positions > 0) & (positions < np.repeat(lengths, lengths) - 1)
    units = Targets(
        Ragged(positions, lengths), Ragged(np.where(is_unit, 0, IGNORED).astype(np.int16), lengths), no_pairs
    )

    @cache
    def words_of(segmenter: str) -> Targets:
        begin, inside, end, single = answer(segmenter, Questions.of("seg", units, first_rows)).unbind(1)
        is_item = positions <= 1
        is_item[is_unit] |= (begin.logaddexp(single) > inside.logaddexp(end)).cpu().numpy()
        rows = Ragged(positions[is_item], np.add.reduceat(is_item, first_rows, dtype=np.int64))
        return Targets(rows, Ragged(np.where(rows.values, 0, IGNORED).astype(np.int16), rows.lengths), no_pairs)

    def targets_of(head: str) -> Targets:
        if (task := task_of(head)) in ("seg", "ner"):
            return units
        words = words_of(segmenters[head])
        if task == "pos":
            return words
        questions = Questions.of(task, words, first_rows)
        scores = answer(head, questions)
        if task == "srl":
            chosen = scores > _LIKELY_PREDICATE
        else:
            chosen = (scores == scores.amax(1, keepdim=True)) | (scores > 0) & (task == "sdp")
        asked, second = chosen.nonzero().cpu().numpy().T
        items = questions.asked.numpy()[asked]
        first, sentences = questions.positions.numpy()[items], questions.sentences.numpy()[items]
        if task == "srl":  # a predicate is paired with every word
            counts = words.rows.lengths[sentences] - 1
            first, sentences, second = (
                first.repeat(counts),
                sentences.repeat(counts),
                ranges(np.ones_like(first), counts),
            )
        pairs = np.zeros((len(first), 3), np.int16)
        pairs[:, 0], pairs[:, 1] = first, second
        return words._replace(pairs=Ragged(pairs, np.bincount(sentences, minlength=len(lengths))))

    return {head: targets_of(head) for head in segmenters}
