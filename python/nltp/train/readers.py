"""Readers for annotated corpora. A bad line is reported with its file and number."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from .sentence import Edge, Frame, Sentence, Span


class DataError(ValueError):
    """A corpus or recipe that cannot be used as it is."""


class Row(NamedTuple):
    number: int
    text: str


@contextmanager
def _at(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except (IndexError, KeyError, TypeError, ValueError) as error:
        cause = f"missing key {error}" if isinstance(error, KeyError) else error
        raise DataError(f"{path}, line {number}: {cause}") from None


def _rows(path: Path) -> Iterator[Row]:
    for number, raw in enumerate(path.read_bytes().splitlines(), 1):
        with _at(path, number):
            text = raw.decode("utf-8-sig").strip()
        yield Row(number, text)


def _blocks(path: Path, comment: str) -> Iterator[list[Row]]:
    """Runs of lines between blank ones, less those that match `comment`."""
    is_comment = re.compile(comment).match
    block: list[Row] = []
    for row in _rows(path):
        if not row.text and block:
            yield block
            block = []
        elif row.text and not is_comment(row.text):
            block.append(row)
    if block:
        yield block


def _spans(path: Path, tags: list[Row]) -> list[Span]:
    """Spans from BIO, BIOES or BMES tags. As in conlleval, an inner tag that continues nothing begins a span."""
    spans: list[Span] = []
    is_open = False
    for index, (number, tag) in enumerate(tags):
        position, _, label = tag.replace("_", "-", tag[1:2] == "_").partition("-")
        position = position.upper()
        if position == "O" and not label:
            is_open = False
            continue
        if position not in ("B", "I", "M", "E", "S") or not label:
            raise DataError(f"{path}, line {number}: {tag!r} is not O or a tag such as B-PER")
        if is_open and position in "IME" and spans[-1].label == label:
            spans[-1] = spans[-1]._replace(end=index + 1)
        else:
            spans.append(Span(index, index + 1, label))
        is_open = position in "BIM"
    return spans


def _edge(dependent: int, head: str, label: str, size: int) -> Edge:
    if not head.isdecimal() or int(head) > size or int(head) == dependent + 1:
        raise ValueError(f"the head {head!r} is not 0 or another of the sentence's {size} words")
    return Edge(dependent, int(head) - 1 if int(head) else None, label)


def read_conllu(path: Path) -> Iterator[Sentence]:
    """CoNLL-U: tags from XPOS (else UPOS), the tree from HEAD and DEPREL, the graph from DEPS."""
    for block in _blocks(path, comment=r"#|\d+[-.]\d+\s"):
        table: list[list[str]] = []
        rows: list[tuple[int, int, list[str]]] = []
        for number, text in block:
            columns = [column.strip() for column in text.split("\t")] if "\t" in text else text.split()
            with _at(path, number):
                if len(columns) != 10:
                    raise ValueError(f"expected 10 columns, found {len(columns)}")
                if columns[0] == str(len(table) + 1):
                    table.append(columns)
                elif not table or columns[:2] != table[-1][:2]:
                    raise ValueError(f"expected word {len(table) + 1}, found {columns[0]!r}")
            rows.append((number, len(table) - 1, columns))
        tree, graph = [], []
        has_tree = any(columns[6] != "_" for columns in table)
        for number, index, columns in rows:
            with _at(path, number):
                if has_tree:
                    tree.append(_edge(index, columns[6], columns[7], len(table)))
                for arc in columns[8].split("|") if columns[8] != "_" else []:
                    head, _, label = arc.partition(":")
                    graph.append(_edge(index, head, label, len(table)))
        # SemEval's files hold a graph in HEAD and DEPREL, and repeat a word's line for each further head.
        if len(rows) > len(table) or not graph and any(edge.label == "Root" for edge in tree):
            tree, graph = [], tree
        universal, specific = ([columns[i] for columns in table] for i in (3, 4))
        universal_tags = None if "_" in universal else universal
        yield Sentence(
            words=[columns[1] for columns in table],
            tags=universal_tags if "_" in specific else specific,
            universal_tags=universal_tags,
            tree=tree or None,
            graph=graph or None,
        )


def read_bio(path: Path) -> Iterator[Sentence]:
    """A character or word a line, with its BIO or BIOES entity tag last."""
    for block in _blocks(path, comment=r"#(?!\S*\s+(?i:O|[BIMES][-_]\S+)$)|-DOCSTART-"):
        tokens, tags = [], []
        for number, text in block:
            *token, tag = text.split()
            if token:
                tokens.append(token[0])
                tags.append(Row(number, tag))
            elif not re.fullmatch(r"(?i)O|[BIMES][-_]\S+", tag):  # a lone tag is the row of a space
                raise DataError(f"{path}, line {number}: expected a token and a tag, found {text!r}")
        if tokens:
            yield _rejoined(tokens, _spans(path, tags))


def _rejoined(tokens: list[str], entities: list[Span]) -> Sentence:
    """Characters are not words: join each entity and each gap, so that numbers and Latin words are whole again."""
    if any(len(token) > 1 for token in tokens):
        return Sentence(tokens, entities=entities)
    cuts = sorted({0, len(tokens), *(cut for entity in entities for cut in entity[:2])})
    return Sentence(
        ["".join(tokens[start:end]) for start, end in pairwise(cuts)],
        entities=[Span(cuts.index(start), cuts.index(end), label) for start, end, label in entities],
    )


def read_text(path: Path) -> Iterator[Sentence]:
    """Unlabelled paragraphs, one a line."""
    return (Sentence([row.text]) for row in _rows(path) if row.text)


def read_words(path: Path) -> Iterator[Sentence]:
    """A sentence a line, with white space between its words."""
    return (Sentence(row.text.split()) for row in _rows(path) if row.text)


_TAGGED = re.compile(r"(?P<open>\[)?(?P<word>.+?)/(?P<tag>\w+)(?:/(?P<entity>[Oo]|\w-\w+))?(?:](?P<close>\w+))?")


def read_tagged(path: Path) -> Iterator[Sentence]:
    """A sentence a line, as `word/tag` or `word/tag/entity-tag`. `[中国/ns 政府/n]nt` also marks an entity."""
    for number, text in _rows(path):
        words: list[str] = []
        tags, entity_tags, compounds, opened = [], [], [], None
        for item in text.split():
            match = _TAGGED.fullmatch(item)
            if match is None:
                raise DataError(f"{path}, line {number}: expected word/tag, found {item!r}")
            if match["open"]:
                opened = len(words)
            words.append(match["word"])
            tags.append(match["tag"])
            entity_tags.append(Row(number, match["entity"] or "O"))
            if match["close"]:
                if opened is None:
                    raise DataError(f"{path}, line {number}: {item!r} closes a bracket that is not open")
                compounds.append(Span(opened, len(words), match["close"]))
                opened = None
        if words:
            yield Sentence(words, tags, entities=compounds or _spans(path, entity_tags))


def read_role_columns(path: Path) -> Iterator[Sentence]:
    """LTP's role format: a word a line, `Y` or `_` for a predicate or not, then a BIO column per predicate."""
    for block in _blocks(path, comment=r"#(?!\s+[Y_](\s|$))"):
        table = [row.text.split() for row in block]
        predicates = [index for index, columns in enumerate(table) if columns[1:2] in (["Y"], ["y"])]
        for row, columns in zip(block, table, strict=True):
            if len(columns) != 2 + len(predicates):
                raise DataError(
                    f"{path}, line {row.number}: expected {2 + len(predicates)} columns, found {len(columns)}"
                )
        frames = []
        for column, predicate in enumerate(predicates, 2):
            tags = [Row(row.number, columns[column]) for row, columns in zip(block, table, strict=True)]
            spans = [span._replace(label=re.sub(r"^ARG(?=\d)", "A", span.label)) for span in _spans(path, tags)]
            with _at(path, block[predicate].number):
                frames.append(_frame(predicate, spans, len(table)))
        yield Sentence([columns[0] for columns in table], frames=frames)


def _frame(predicate: int, arguments: list[Span], size: int) -> Frame:
    if not all(isinstance(i, int) for i in (predicate, *(i for span in arguments for i in span[:2]))):
        raise ValueError("a word's index is not a whole number")
    if not 0 <= predicate < size or any(not 0 <= start < end <= size for start, end, _ in arguments):
        raise ValueError(f"a predicate or argument lies outside the sentence's {size} words")
    return Frame(predicate, arguments)


def read_frames(path: Path) -> Iterator[Sentence]:
    """JSON Lines: `{"words": [...], "frames": [{"predicate": 1, "arguments": [{"label", "words"}]}]}`."""
    for number, text in _rows(path):
        if text:
            with _at(path, number):
                record = json.loads(text)
                frames = [
                    _frame(
                        frame["predicate"],
                        [Span(a["words"][0], a["words"][1], a["label"]) for a in frame["arguments"]],
                        len(record["words"]),
                    )
                    for frame in record["frames"]
                ]
            yield Sentence(record["words"], frames=frames)


READERS: dict[str, Callable[[Path], Iterator[Sentence]]] = {
    "conllu": read_conllu,
    "bio": read_bio,
    "text": read_text,
    "words": read_words,
    "tagged": read_tagged,
    "role-columns": read_role_columns,
    "frames": read_frames,
}
_FORMAT_OF_SUFFIX = {".conllu": "conllu", ".bio": "bio", ".bioes": "bio", ".bmes": "bio", ".jsonl": "frames"}


def format_of(file: str, given: str | None) -> str:
    format = given or _FORMAT_OF_SUFFIX.get(Path(file).suffix.lower())
    if format not in READERS:
        raise DataError(f"give {file} a format among {', '.join(READERS)}")
    return format
