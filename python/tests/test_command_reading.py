"""Files as people save them, and reading beside analysis."""

import itertools
import json
import threading
from contextlib import closing

import pytest
from nltp.command import streaming
from nltp.command.reading import Record, Source


@pytest.fixture
def source(tmp_path):
    def source(content, kind, encoding="utf-8"):
        path = tmp_path / "input"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return Source(path, kind, "text", encoding)

    return source


def read(source):
    records = source.records(lambda _: None)
    return [(row, text, {name: json.loads(value) for name, value in fields}) for row, text, fields, _ in records]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
@pytest.mark.parametrize("content", ["你\u2028好\n\n 𠮷\t\n", "\ufeff你\u2028好\r\n\r\n 𠮷\t", "你\u2028好\r\r 𠮷\t\r"])
def test_every_line_of_text_is_a_record(source, content, encoding):
    assert read(source(content, "text", encoding)) == [(1, "你\u2028好", {}), (2, "", {}), (3, " 𠮷\t", {})]


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("csv", 'id,text\n007,"你,好"\n8,\n'),
        ("csv", '\ufeff"id","Text"\r\n"007","你,好"\r\n,\r\n\r\n8\r\n'),
        ("csv", "\nid; TEXT \n007;你,好\n8;;;\n"),
        ("tsv", "id\ttext\n007\t你,好\n8\t"),
        ("records", "id\ttext\n007\t你,好\n8\t"),
        ("jsonl", '\ufeff{"id": "007", "Text": "你,好"}\r\n\r\n{"text": null, "id": "8"}'),
        ("records", '\n {"id": "007", "text": "你,好"}\n{"text": "", "id": "8"}\n'),
    ],
)
def test_records_are_the_same_however_they_were_saved(source, kind, content):
    assert [record[1:] for record in read(source(content, kind))] == [("你,好", {"id": "007"}), ("", {"id": "8"})]


def test_rows_are_a_spreadsheets_and_no_column_is_lost(source):
    assert read(source(',text,a,a\n0,"你\n好",1,2\n\n3,再见,4,5\n', "csv")) == [
        (2, "你\n好", {"column_1": "0", "a": "1", "a_4": "2"}),
        (4, "再见", {"column_1": "3", "a": "4", "a_4": "5"}),
    ]


@pytest.mark.parametrize("kind", ["text", "csv", "jsonl", "records"])
def test_an_empty_file_has_no_records(source, kind):
    assert read(source("\ufeff", kind)) == []


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("text", b"a\n" * 9000 + "你好".encode("gbk"), "line 9001: .*not UTF-8.*--encoding"),
        ("csv", "text\n你好".encode("gbk"), "line 2: .*--encoding"),
        ("csv", "text\n你好".encode("utf-16"), "line 1: .*--encoding"),
        ("jsonl", '{"text": "你好"}'.encode("gbk"), "line 1: .*--encoding"),
        ("csv", "id,评论\n1,好", r"line 1.*no field is named 'text' \(there are: 'id', '评论'\).*--field"),
        ("csv", "text,text\n好,好", "2 fields are named 'text'"),
        ("csv", "id,text\n1,好\n2,你,好", "line 3: 3 cells under a header of 2"),
        ("csv", 'id,text\n1,"好\n2,好\n', "line 2: .*quotation marks"),
        ("jsonl", '{"text": "好"}\n{"text": ', "line 2: not JSON Lines"),
        ("jsonl", '[{"text": "好"}]', "line 1: not JSON Lines"),
        ("jsonl", "[" * 100_000, "line 1: not JSON Lines"),
        ("jsonl", '{"body": "好"}', "line 1: no field is named 'text'"),
        ("jsonl", '{"text": 5}', "line 1: 'text' is 5, not a string"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_bad_input_names_its_line_and_cause(source, kind, content, message):
    with pytest.raises(ValueError, match=message):
        read(source(content, kind))


def test_a_line_over_the_limit_is_refused(source):
    with pytest.raises(ValueError, match="line 2: the text is over the limit of 128 MiB"):
        read(source("好\n" + "好" * (2**27 // 3 + 1), "text"))


def test_reading_keeps_order_and_runs_only_one_batch_ahead():
    rows, taken, ended = itertools.count(), [], threading.Event()

    def records():
        try:
            yield from (Record(row, "八个字八个字八个", []) for row in itertools.islice(rows, 100_000))
        finally:
            ended.set()

    with closing(streaming._Batches(records(), capacity=320)) as batches:
        for batch in itertools.islice(batches, 20):
            assert 1 <= len(batch) <= 10
            taken += [record.row for record in batch]
    assert ended.wait(60)
    assert taken == list(range(len(taken))) and next(rows) <= len(taken) + 11
