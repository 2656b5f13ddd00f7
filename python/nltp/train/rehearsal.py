"""Keeps the labels that fine-tuning data never uses, by having the starting model supply examples of them.

It adds such entities and roles to the data's own sentences, and labels some general text to be trained on beside them.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from itertools import pairwise

from .._native import Document
from ..ltp import LTP
from .corpora import Passage, entity_bounds, word_starts
from .predictions import scheme_with, sentence_of
from .recipe import Task, task_of
from .sentence import Frame, Sentence, Span
from .storage import read_blueprint

_FILLINGS = 8  # of each sentence in rehearsal.txt
_SURNAMES, _GIVEN_NAMES = "王李张刘陈杨赵黄周吴徐孙朱何林郭", "伟娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚华建国文英"
_PLACES = (
    "北京 天津 广州 深圳 杭州 成都 武汉 西安 重庆 苏州 青岛 厦门 云南 四川省 山东 浙江 朝阳区 海南岛 香港 台北 "
    "中国 美国 日本 法国 巴西 伦敦 纽约 东京 莫斯科 欧洲"
)
_ORGANISATIONS = (
    "清华大学 武汉大学 中国科学院 教育部 国家统计局 联合国 世界卫生组织 新华社 中国银行 招商银行 协和医院 国家电网 "
    "阿里巴巴集团 微软公司 东方航空公司 长春市公安局 宁波远洋运输有限公司 中国足协"
)
_NAMES = {
    "place": _PLACES.split(),
    "organisation": _ORGANISATIONS.split(),
    "title": ["总经理", "董事长", "发言人", "副主任", "教授", "部长", "工程师", "秘书长"],
    "work": ["红楼梦", "围城", "平凡的世界", "老人与海", "时间简史", "霸王别姬"],
    "product": ["微信", "钉钉", "支付宝", "iPad", "QQ", "抖音"],
}


def _general_text() -> list[str]:
    draw = random.Random(0)

    def name(slot: re.Match[str]) -> str:
        if slot[1] == "person":
            return draw.choice(_SURNAMES) + "".join(draw.sample(_GIVEN_NAMES, draw.randint(1, 2)))
        return draw.choice(_NAMES[slot[1]])

    lines = files(__package__).joinpath("rehearsal.txt").read_text("utf-8").split()
    return list(dict.fromkeys(re.sub(r"{(\w+)}", name, line) for line in lines * _FILLINGS))


def _labels(task: Task, sentence: Sentence) -> Iterator[str]:
    match task:
        case "pos":
            yield from sentence.tags or []
        case "ner":
            yield from (span.label for span in sentence.entities or [])
        case "dep" | "sdp":
            yield from (edge.label for edge in (sentence.tree if task == "dep" else sentence.graph) or [])
        case "srl":
            yield from (span.label for frame in sentence.frames or [] for span in frame.arguments)


def unused_labels(head: str, known: list[str], needed: list[str], passages: list[Passage]) -> list[str]:
    """The labels, or types of span, that a head knows and its data does not need.

    Data that gives most of its words a new tag or relation follows another standard, with which the old cannot mix.
    """
    task, unused = task_of(head), [label for label in known if label not in needed]
    if task in ("ner", "srl"):
        return list(dict.fromkeys(label[2:] for label in unused))
    counts = Counter(label in known for p in passages if head in p.views for label in _labels(task, p.views[head]))
    return unused if counts[True] >= counts[False] else []


class Rehearsal:
    """Examples of the `labels` that the model's head `original` knows, for `head`."""

    def __init__(self, model: str, original: str, head: str, labels: list[str]) -> None:
        blueprint = read_blueprint(model)
        self._ltp, self._window = LTP(model, scheme=scheme_with(original, blueprint, model)), blueprint.window
        self._head, self._task, self._labels = head, task_of(head), frozenset(labels)

    def complete(self, passages: list[Passage]) -> None:
        """Adds the spans that overlap none of the passages' own. Other tasks leave no word without a label."""
        passages = [passage for passage in passages if self._head in passage.views]
        if self._task == "ner":
            documents = self._ltp.analyze([passage.text for passage in passages], ["ner"], split=False)
            for passage, document in zip(passages, documents, strict=True):
                passage.views[self._head] = self._with_entities(passage.text, passage.views[self._head], document)
        elif self._task == "srl":
            documents = self._ltp.analyze_words([passage.views[self._head].words for passage in passages], ["srl"])
            for passage, document in zip(passages, documents, strict=True):
                passage.views[self._head] = self._with_roles(passage.views[self._head], sentence_of(document))

    def general_passages(self) -> list[Passage]:
        """The general text's sentences that have one of the labels."""
        texts = [text for text in _general_text() if len(text) <= self._window]
        views = (
            self._with_entities(text, Sentence([text]), document) if self._task == "ner" else sentence_of(document)
            for text, document in zip(texts, self._ltp.analyze(texts, [self._task], split=False), strict=True)
        )
        return [
            Passage(text, {self._head: view})
            for text, view in zip(texts, views, strict=True)
            if not self._labels.isdisjoint(_labels(self._task, view))
        ]

    def _added(self, given: list[Span], found: list[Span]) -> list[Span]:
        def is_free(span: Span) -> bool:
            return not any(span.start < other.end and other.start < span.end for other in given)

        return sorted([*given, *(span for span in found if span.label in self._labels and is_free(span))])

    def _with_entities(self, text: str, view: Sentence, document: Document) -> Sentence:
        spans = self._added(entity_bounds(text, view), [Span(e.start, e.end, e.label) for e in document.entities])
        ends = {bound for span in spans for bound in span[:2]}
        cuts = sorted({*word_starts(text, view.words), *ends, len(text)})
        pieces = [(start, text[start:end].strip()) for start, end in pairwise(cuts) if text[start:end].strip()]
        index = {cut: sum(start < cut for start, _ in pieces) for cut in ends}
        entities = [Span(index[start], index[end], label) for start, end, label in spans]
        return Sentence([word for _, word in pieces], entities=entities)

    def _with_roles(self, view: Sentence, found: Sentence) -> Sentence:
        roles = dict(found.frames or [])
        frames = [Frame(verb, self._added(given, roles.get(verb, []))) for verb, given in view.frames or []]
        return replace(view, frames=frames)
