"""Who did what, when, where and for how much, as CSV: python events.py DATE TEXT..."""

import csv
import sys
from collections.abc import Iterator
from typing import NamedTuple

from nltp import LTP, Document, Frame, Span, Word


def word_set(text: str) -> set[str]:
    return set(text.split())


NEGATIONS = word_set("不 没 没有 未 并未 从未 尚未 暂未 暂不 从不 不再 别 不要 不会 不能 未能 无法 沒 沒有")
DENIALS = word_set("否认 辟谣 驳斥 否認")
CALLING_OFF = word_set("取消 终止 放弃 停止 拒绝 中止 終止 放棄")
PLANS = word_set("将 拟 计划 打算 准备 预计 有望 考虑 希望 想 要 会 可能 或 即将 或将 將 擬 計劃")
REPORTS = word_set("说 称 表示 宣布 指出 透露 显示 认为 报道 公告 介绍 披露 决定 說 稱")
FRAMING = DENIALS | CALLING_OFF | PLANS | REPORTS
AMOUNTS = ("Money", "Quantity", "Percent")  # the first is preferred


class Event(NamedTuple):
    agent: str | None
    action: str
    object: str | None
    time: str | None
    date: str | None
    place: str | None
    amount: str | None
    value: float | str | None
    unit: str | None
    mark: str | None  # negated, denied or planned


def adverbs(verb: Word) -> list[Word]:
    """With those that hang on its 把, its 被 or a modal, as 不 does in 不能走."""
    own = [child for child in verb.children if child.deprel == "ADV"]
    return own + [child for word in own for child in word.children if child.deprel == "ADV"]


def governors(verb: Word) -> Iterator[Word]:
    """The verbs whose object it is in, innermost first: 否认 for the 收购 of 否认收购, or of 否认了收购的传闻."""
    word = verb
    while word.head is not None and word.deprel in ("VOB", "COO", "ATT"):
        if word.deprel == "VOB":
            yield word.head
        word = word.head


def peers(verb: Word) -> Iterator[Word]:
    """The verb, and those before it that share their subject with it."""
    yield verb
    if verb.head is not None and verb.deprel == "COO" and all(child.deprel != "SBV" for child in verb.children):
        yield from peers(verb.head)


def mark(verb: Word) -> str | None:
    above = list(governors(verb))
    if any(word.text in DENIALS and not is_negated(word) for word in above):
        return "denied"
    if is_negated(verb) != any(w.text in CALLING_OFF or (w.text in PLANS and is_negated(w)) for w in above):
        return "negated"
    # A 将 with an object is a 把.
    hints = [word for peer in peers(verb) for word in adverbs(peer) if word.pos != "p"]
    return "planned" if any(word.text in PLANS for word in [*hints, *above]) else None


def is_negated(verb: Word) -> bool:
    return sum(word.text in NEGATIONS for word in adverbs(verb)) % 2 == 1


def within(entities: list[Span], spans: list[Span]) -> list[Span]:
    return [entity for entity in entities if any(span.start < entity.end <= span.end for span in spans)]


def event(frame: Frame, frames: dict[Word, Frame], entities: list[Span]) -> Event:
    verb = frame.predicate

    def role(label: str, *verbs: Word) -> list[Span]:
        """That of the first verb that has it."""
        found = ([span for span in frames[word].arguments if span.label == label] for word in verbs if word in frames)
        return next(filter(None, found), [])

    def text(spans: list[Span]) -> str | None:
        return spans[0].text if spans else None

    # The time of a report is not that of what it reports.
    related = [*peers(verb), *(word for word in governors(verb) if word.text not in REPORTS | DENIALS)]
    times = [entity for entity in within(entities, role("ARGM-TMP", *related)) if entity.label == "Time"]
    near = [span for span in frame.arguments if span.label != "ARGM-TMP"]
    amounts = [entity for label in AMOUNTS for entity in within(entities, near) if entity.label == label]
    agent = role("A0", *peers(verb), *(word for word in governors(verb) if word.text in FRAMING))
    return Event(
        text(agent),
        verb.text,
        text(role("A1", verb)),
        text(times),
        times[0].date if times else None,
        text(role("ARGM-LOC", *related)),
        text(amounts),
        amounts[0].value if amounts else None,
        amounts[0].unit if amounts else None,
        mark(verb),
    )


def events(document: Document) -> Iterator[Event]:
    """Needs the scheme `detailed`, with its tags, entities, trees and roles."""
    for sentence in document.sentences:
        frames = {frame.predicate: frame for frame in sentence.frames}
        # A verb that only reports, plans or denies another gives no row: it marks the other's.
        framing = {word for verb in frames for word in governors(verb) if word.text in FRAMING}
        for verb, frame in frames.items():
            if verb.pos == "v" and verb not in framing and verb.text not in PLANS:
                row = event(frame, frames, sentence.entities)
                if (row.agent or row.object) and (verb.deprel != "ATT" or row.mark):
                    yield row


if __name__ == "__main__":
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(Event._fields)
    for document in LTP(scheme="detailed").stream(sys.argv[2:], now=sys.argv[1]):
        table.writerows(events(document))
