"""Readers for annotated corpora. A bad line is reported with its file and number."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

from .lines import DataError as DataError
from .lines import Row, at_line, blocks, checked_edge, checked_frame, rows, unquoted
from .records import read_frames, read_json_text
from .sentence import Sentence, Span
from .standoff import read_standoff

_PLACED = re.compile(r"^(.|\ufffd+)[0-9]+$")
_TAGGED = re.compile(
    r"(?P<opens>\[*)(?P<word>.+?)/(?P<tag>\w+)(?:/(?P<entity>[Oo]|\w-\w+))?(?P<closes>(?:]/?[A-Za-z]\w*)*)"
)
_LOOSE_BRACKET = re.compile(r"\s+](?=[A-Za-z]+(\s|$))")
_LINE_ID = re.compile(r"^\d{8}-\d\d-\d{3}-\d{3}/m\s")  # People's Daily's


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


def read_conllu(path: Path) -> Iterator[Sentence]:
    """CoNLL-U: tags from XPOS (else UPOS), the tree from HEAD and DEPREL, the graph from DEPS."""
    for block in blocks(path, comment=r"#|\d+[-.]\d+\s"):
        table: list[list[str]] = []
        lines: list[tuple[int, int, list[str]]] = []
        for number, text in block:
            with at_line(path, number):
                columns = _conllu_columns(text)
                if columns[0] == str(len(table) + 1):
                    table.append(columns)
                elif not table or columns[:2] != table[-1][:2]:
                    raise ValueError(f"expected word {len(table) + 1}, found {columns[0]!r}")
            lines.append((number, len(table) - 1, columns))
        tree, graph = [], []
        has_tree = any(columns[6] != "_" for columns in table)
        for number, index, columns in lines:
            with at_line(path, number):
                if has_tree:
                    tree.append(checked_edge(index, columns[6], columns[7], len(table)))
                graph += [checked_edge(index, head, label, len(table)) for head, label in _enhanced_arcs(columns)]
        # SemEval's files hold a graph in HEAD and DEPREL, and repeat a word's line for each further head.
        if len(lines) > len(table) or not graph and any(edge.label == "Root" for edge in tree):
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


def _conllu_columns(text: str) -> list[str]:
    columns = [unquoted(column.strip()) for column in text.split("\t")] if "\t" in text else text.split()
    if len(columns) != 10:
        raise ValueError(f"expected 10 columns, found {len(columns)}")
    if not columns[1]:
        raise ValueError("the word, in the second column, is blank")
    return [column or "_" for column in columns]


def _enhanced_arcs(columns: list[str]) -> list[tuple[str, str]]:
    """An empty node, such as 2.1, is no word. A word that hangs only on those keeps its head in the tree."""
    if columns[8] == "_":
        return []
    arcs = [arc.partition(":")[::2] for arc in columns[8].split("|")]
    return [arc for arc in arcs if not re.fullmatch(r"\d+\.\d+", arc[0])] or [(columns[6], columns[7])]


def read_bio(path: Path) -> Iterator[Sentence]:
    """A character or word a line, with its BIO or BIOES entity tag last."""
    found = [_tokens(path, block) for block in blocks(path, comment=r"#(?!\S*\s+(?i:O|[BIMES][-_]\S+)$)|-DOCSTART-")]
    # Weibo NER puts after each character its place in the word.
    every_token = [token for tokens, _ in found for token in tokens]
    has_places = all(map(_PLACED.fullmatch, every_token)) and not all(map(str.isascii, every_token))
    for tokens, tags in found:
        if tokens:
            yield _rejoined(
                [_PLACED.sub(r"\1", token) for token in tokens] if has_places else tokens, _spans(path, tags)
            )


def _tokens(path: Path, block: list[Row]) -> tuple[list[str], list[Row]]:
    tokens, tags = [], []
    for number, text in block:
        *token, tag = text.split()
        if token:
            tokens.append(unquoted(token[0]))
            tags.append(Row(number, unquoted(tag)))
        elif not re.fullmatch(r"(?i)O|[BIMES][-_]\S+", tag):  # a lone tag is the row of a space
            raise DataError(f"{path}, line {number}: expected a token and a tag, with a tab between, found {text!r}")
    return tokens, tags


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
    return (Sentence([row.text]) for row in rows(path) if row.text)


def read_words(path: Path) -> Iterator[Sentence]:
    """A sentence a line, with white space between its words."""
    return (Sentence(row.text.split()) for row in rows(path) if row.text)


def read_tagged(path: Path) -> Iterator[Sentence]:
    """A sentence a line, as `word/tag` or `word/tag/entity-tag`. `[中国/ns 政府/n]nt` also marks an entity."""
    for number, text in rows(path):
        words: list[str] = []
        tags, entity_tags, compounds, opened = [], [], [], list[int]()
        for item in _LOOSE_BRACKET.sub("]", _LINE_ID.sub("", text)).split():
            match = _TAGGED.fullmatch(item)
            if match is None:
                raise DataError(f"{path}, line {number}: expected word/tag, found {item!r}")
            opened += [len(words)] * len(match["opens"])
            words.append(match["word"])
            tags.append(match["tag"])
            entity_tags.append(Row(number, match["entity"] or "O"))
            for label in re.findall(r"\w+", match["closes"]):
                if not opened:
                    raise DataError(f"{path}, line {number}: {item!r} closes a bracket that is not open")
                start = opened.pop()
                if not opened:  # of nested compounds, the outermost
                    compounds.append(Span(start, len(words), label))
        if opened:
            raise DataError(f"{path}, line {number}: the bracket before {words[opened[0]]!r} is never closed")
        if words:
            yield Sentence(words, tags, entities=compounds or _spans(path, entity_tags))


def read_role_columns(path: Path) -> Iterator[Sentence]:
    """LTP's role format: a word a line, `Y` or `_` for a predicate or not, then a BIO column per predicate."""
    for block in blocks(path, comment=r"#(?!\s+[Y_](\s|$))"):
        table = [[unquoted(cell) for cell in row.text.split()] for row in block]
        predicates = [index for index, columns in enumerate(table) if columns[1:2] in (["Y"], ["y"])]
        for row, columns in zip(block, table, strict=True):
            if len(columns) > 1 and columns[1] not in ("Y", "y", "_"):
                raise DataError(f"{path}, line {row.number}: expected Y or _ after the word, found {columns[1]!r}")
            if len(columns) != 2 + len(predicates):
                raise DataError(
                    f"{path}, line {row.number}: expected {2 + len(predicates)} columns, found {len(columns)}: the "
                    "word, Y or _, and a tag for each predicate up to the next blank line"
                )
        frames = []
        for column, predicate in enumerate(predicates, 2):
            tags = [Row(row.number, columns[column]) for row, columns in zip(block, table, strict=True)]
            spans = [span._replace(label=re.sub(r"^ARG(?=\d)", "A", span.label)) for span in _spans(path, tags)]
            with at_line(path, block[predicate].number):
                frames.append(checked_frame(predicate, spans, len(table)))
        yield Sentence([columns[0] for columns in table], frames=frames)


READERS: dict[str, Callable[[Path], Iterator[Sentence]]] = {
    "conllu": read_conllu,
    "bio": read_bio,
    "text": read_text,
    "words": read_words,
    "tagged": read_tagged,
    "role-columns": read_role_columns,
    "frames": read_frames,
    "standoff": read_standoff,
    "json-text": read_json_text,
}
_FORMAT_OF_SUFFIX = {
    ".conllu": "conllu",
    ".bio": "bio",
    ".bioes": "bio",
    ".bmes": "bio",
    ".json": "frames",
    ".jsonl": "frames",
    ".standoff": "standoff",
}


def format_of(file: str, given: str | None) -> str:
    format = given or _FORMAT_OF_SUFFIX.get(Path(file).suffix.lower())
    if format not in READERS:
        raise DataError(f"give {file} a format among {', '.join(READERS)}")
    return format
