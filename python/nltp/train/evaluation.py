"""Scores an exported model through the core, as users run it."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import fmean

from .._native import Document
from ..ltp import LTP
from .corpora import LAYER_OF_TASK, Passage, entity_bounds, read_passages
from .predictions import scheme_with, sentence_of
from .readers import READERS, DataError, format_of
from .recipe import TASKS, Corpus, Recipe, Task, task_of
from .sentence import OUTSIDE, Sentence, is_one_type
from .storage import read_blueprint

_Items = set[tuple[str, Hashable]]  # each is a label and a place


@dataclass
class Score:
    """For each label, how many items the corpus has, the model found, and both have."""

    leaves_gaps: bool  # as entities and roles do, so that a corpus need not mark every kind
    gold: Counter[str] = field(default_factory=Counter)
    found: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)

    def add(self, gold: _Items, found: _Items) -> None:
        for counts, items in ((self.gold, gold), (self.found, found), (self.right, gold & found)):
            counts.update(label for label, _ in items)

    def labels(self) -> list[str]:
        return sorted(self.gold | self.found)

    def is_scored(self, label: str) -> bool:
        return label in self.gold or not self.leaves_gaps or not self.gold

    def f1(self, only: str | None = None) -> float:
        labels = [label for label in self.labels() if self.is_scored(label) and only in (None, label)]
        total = sum(self.gold[label] + self.found[label] for label in labels)
        return 200 * sum(self.right[label] for label in labels) / total if total else 100.0


def _items(task: Task, sentence: Sentence) -> _Items:
    """Each word is known by its place among the visible characters."""
    ends = list(accumulate((len("".join(word.split())) for word in sentence.words), initial=0))
    spans = list(pairwise(ends))
    if task == "seg":
        return {("", span) for span in spans}
    if task == "pos":
        return set(zip(sentence.tags or [], spans, strict=True))
    if task == "srl":
        return {
            (label, (spans[predicate], ends[start], ends[end]))
            for predicate, arguments in sentence.frames or []
            for start, end, label in arguments
        }
    edges = (sentence.tree if task == "dep" else sentence.graph) or []
    return {(label.partition(":")[0], (spans[word], head is not None and spans[head])) for word, head, label in edges}


def _entity_items(text: str, gold: Sentence, document: Document) -> tuple[_Items, _Items]:
    spans = entity_bounds(text, gold)
    unsure = [span for span in spans if span.label != OUTSIDE and not is_one_type(span.label)]
    found = [e for e in document.entities if not any(start < e.end and e.start < end for start, end, _ in unsure)]
    return {(s.label, s[:2]) for s in spans if is_one_type(s.label)}, {(e.label, (e.start, e.end)) for e in found}


def evaluate(model: str, corpora: list[tuple[str, list[Passage]]]) -> dict[str, Score]:
    """Each named corpus's scores, as `name head`."""
    evaluator = _Evaluator(model)
    return {f"{name} {head}": s for name, passages in corpora for head, s in evaluator.scores(passages).items()}


def dev_corpora(recipe: Recipe, data: Path, window: int) -> list[tuple[str, list[Passage]]]:
    return [(corpus.files[0], read_passages(corpus, data, window, recipe.segmenter)) for corpus in recipe.dev]


def score_recipe(model: str, recipe: Recipe, data: Path) -> dict[str, Score]:
    if not recipe.dev:
        raise DataError("the recipe has no `dev` corpora")
    return evaluate(model, dev_corpora(recipe, data, read_blueprint(model).window))


def evaluate_recipe(model: str, recipe: Recipe, data: Path) -> dict[str, float]:
    """F1 on the recipe's dev corpora, and the mean."""
    scores = {name: score.f1() for name, score in score_recipe(model, recipe, data).items()}
    return scores | {"mean": fmean(scores.values())}


def score_file(model: str, file: Path, format: str | None = None, scheme: str = "ltp") -> dict[str, Score]:
    """Scores on each layer that both the file and the scheme have."""
    blueprint, format = read_blueprint(model), format_of(str(file), format)
    if scheme not in blueprint.schemes:
        raise DataError(f"the model has no scheme {scheme!r}; it has {', '.join(blueprint.schemes)}")
    sentences = list(READERS[format](file))
    heads = {
        head: ["universal_tags"] if (scheme, task) == ("ud", "pos") and format == "conllu" else []
        for task, head in sorted(blueprint.schemes[scheme].heads.items(), key=lambda item: TASKS.index(item[0]))
        if any(getattr(sentence, LAYER_OF_TASK[task]) for sentence in sentences)
        and (task != "seg" or format in ("conllu", "words", "tagged", "standoff"))
    }
    if not heads:
        raise DataError(f"{file} has no annotation that the scheme {scheme} can be scored on")
    corpus = Corpus(files=[file.name], format=format, heads=heads)
    return evaluate(model, [(file.name, read_passages(corpus, file.parent, blueprint.window, model))])


class _Evaluator:
    def __init__(self, model: str) -> None:
        self._model, self._blueprint = model, read_blueprint(model)
        self._opened: dict[str, LTP] = {}

    def scores(self, passages: list[Passage]) -> dict[str, Score]:
        """Each head's: from raw text if the passages also have its scheme's words, else on given words."""
        heads = dict.fromkeys(head for passage in passages for head in passage.views)
        return {head: self._score(head, [p for p in passages if head in p.views]) for head in heads}

    def _score(self, head: str, passages: list[Passage]) -> Score:
        task = task_of(head)
        scheme = scheme_with(head, self._blueprint, self._model)
        if scheme not in self._opened:
            self._opened[scheme] = LTP(self._model, scheme=scheme)
        ltp = self._opened[scheme]
        if task == "ner" or self._blueprint.schemes[scheme].heads["seg"] in passages[0].views:
            documents = ltp.analyze([passage.text for passage in passages], [task], split=False)
        else:
            documents = ltp.analyze_words([passage.views[head].words for passage in passages], [task])
        score = Score(leaves_gaps=task in ("ner", "srl"))
        for passage, document in zip(passages, documents, strict=True):
            if task == "ner":
                gold, found = _entity_items(passage.text, passage.views[head], document)
            else:
                gold, found = _items(task, passage.views[head]), _items(task, sentence_of(document))
            score.add(gold, found)
        return score
