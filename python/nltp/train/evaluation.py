"""Scores an exported model through the core, as users run it."""

from collections.abc import Hashable
from itertools import accumulate
from pathlib import Path
from statistics import fmean

from .._native import Document
from ..ltp import LTP
from .corpora import LAYER_OF_TASK, Passage, read_passages, word_starts
from .readers import READERS, DataError, format_of
from .recipe import TASKS, Corpus, Recipe, Task, task_of
from .sentence import UNSURE, Edge, Frame, Sentence, Span
from .storage import read_blueprint


def _sentence_of(document: Document) -> Sentence:
    """Without entities, which may cut words."""
    found = document.sentences[0]
    return Sentence(
        [word.text for word in found.words],
        [word.pos or "" for word in found.words],
        tree=[Edge(word.index, word.head and word.head.index, word.deprel or "") for word in found.words],
        graph=[Edge(edge.dependent.index, edge.head and edge.head.index, edge.label) for edge in found.edges],
        frames=[
            Frame(
                frame.predicate.index, [Span(a.words[0].index, a.words[-1].index + 1, a.label) for a in frame.arguments]
            )
            for frame in found.frames
        ],
    )


def _items(task: Task, sentence: Sentence) -> set[Hashable]:
    """What is counted, with each word known by its place among the visible characters."""
    ends = list(accumulate((len("".join(word.split())) for word in sentence.words), initial=0))
    spans = list(zip(ends, ends[1:], strict=False))
    if task == "seg":
        return set(spans)
    if task == "pos":
        return set(zip(spans, sentence.tags or [], strict=True))
    if task == "srl":
        return {
            (spans[predicate], ends[start], ends[end], label)
            for predicate, arguments in sentence.frames or []
            for start, end, label in arguments
        }
    edges = (sentence.tree if task == "dep" else sentence.graph) or []
    return {(spans[word], head is not None and spans[head], label.partition(":")[0]) for word, head, label in edges}


def _entity_items(text: str, gold: Sentence, document: Document) -> tuple[set[Hashable], set[Hashable]]:
    starts = word_starts(text, gold.words)
    spans = [
        (starts[start], starts[end - 1] + len(gold.words[end - 1]), label) for start, end, label in gold.entities or []
    ]
    unsure = [(start, end) for start, end, label in spans if label == UNSURE]
    found = [e for e in document.entities if not any(start < e.end and e.start < end for start, end in unsure)]
    return {span for span in spans if span[2] != UNSURE}, {(e.start, e.end, e.label) for e in found}


def evaluate(model: str, corpora: list[tuple[str, list[Passage]]]) -> dict[str, float]:
    """Each named corpus's scores, as `name head`."""
    evaluator = _Evaluator(model)
    return {f"{name} {head}": f1 for name, passages in corpora for head, f1 in evaluator.scores(passages).items()}


def dev_corpora(recipe: Recipe, data: Path, window: int) -> list[tuple[str, list[Passage]]]:
    return [(corpus.files[0], read_passages(corpus, data, window, recipe.segmenter)) for corpus in recipe.dev]


def evaluate_recipe(model: str, recipe: Recipe, data: Path) -> dict[str, float]:
    """Scores on the recipe's dev corpora, and their mean."""
    if not recipe.dev:
        raise DataError("the recipe has no `dev` corpora")
    scores = evaluate(model, dev_corpora(recipe, data, read_blueprint(model).window))
    return scores | {"mean": fmean(scores.values())}


def evaluate_file(model: str, file: Path, format: str | None = None, scheme: str = "ltp") -> dict[str, float]:
    """Scores on each layer that both the file and the scheme have."""
    blueprint, format = read_blueprint(model), format_of(str(file), format)
    if scheme not in blueprint.schemes:
        raise DataError(f"the model has no scheme {scheme!r}; it has {', '.join(blueprint.schemes)}")
    sentences = list(READERS[format](file))
    heads = {
        head: ["universal_tags"] if (scheme, task) == ("ud", "pos") and format == "conllu" else []
        for task, head in sorted(blueprint.schemes[scheme].heads.items(), key=lambda item: TASKS.index(item[0]))
        if any(getattr(sentence, LAYER_OF_TASK[task]) for sentence in sentences)
        and (task != "seg" or format in ("conllu", "words", "tagged"))
    }
    if not heads:
        raise DataError(f"{file} has no annotation that the scheme {scheme} can be scored on")
    corpus = Corpus(files=[file.name], format=format, heads=heads)
    return evaluate(model, [(file.name, read_passages(corpus, file.parent, blueprint.window, model))])


class _Evaluator:
    def __init__(self, model: str) -> None:
        self._model, self._schemes = model, read_blueprint(model).schemes
        self._opened: dict[str, LTP] = {}

    def scores(self, passages: list[Passage]) -> dict[str, float]:
        """Each head's labelled F1: from raw text if the passages also have its scheme's words, else on given words."""
        heads = dict.fromkeys(head for passage in passages for head in passage.views)
        return {head: self._score(head, [p for p in passages if head in p.views]) for head in heads}

    def _score(self, head: str, passages: list[Passage]) -> float:
        task = task_of(head)
        scheme = next((name for name, scheme in self._schemes.items() if scheme.heads.get(task) == head), None)
        if scheme is None:
            raise DataError(f"the model {self._model} has no head {head}")
        if scheme not in self._opened:
            self._opened[scheme] = LTP(self._model, scheme=scheme)
        ltp = self._opened[scheme]
        if task == "ner" or self._schemes[scheme].heads["seg"] in passages[0].views:
            documents = ltp.analyze([passage.text for passage in passages], [task], split=False)
        else:
            documents = ltp.analyze_words([passage.views[head].words for passage in passages], [task])
        both = total = 0
        for passage, document in zip(passages, documents, strict=True):
            if task == "ner":
                gold, found = _entity_items(passage.text, passage.views[head], document)
            else:
                gold, found = _items(task, passage.views[head]), _items(task, _sentence_of(document))
            both, total = both + len(gold & found), total + len(gold) + len(found)
        return 200 * both / total if total else 100.0
