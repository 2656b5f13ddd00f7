"""Files as people save them, and reading beside analysis."""

import csv
import io
import itertools
import json
import threading
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltp.command import lines, streaming
from nltp.command.reading import Source
from nltp.command.records import Record


@pytest.fixture
def source(tmp_path):
    def source(content, kind, encoding="utf-8", **options):
        path = tmp_path / "input"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return Source(path, kind, "text", encoding, **options)

    return source


def read(source):
    records = source.records(lambda _: None)
    return [(row, text, {name: json.loads(value) for name, value in fields}) for row, text, fields, *_ in records]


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
        ("jsonl", '[{"id": "007", "text": "你,好"},{"text": null, "id": "8"}]'),
        ("records", '\ufeff\r\n[\r\n {"id": "007",\r\n "text": "你,好"},\r\n {"text": "", "id": "8"}\r\n]\r\n'),
        ("jsonl", '{\n "id": "007",\n "text": "你,好"\n}\n{\n "text": "", "id": "8"\n}\n'),
        ("csv", 'id\ttext\r\n007\t"你,好"\r\n8\t\r\n'.encode("utf-16")),
        ("records", '\ufeffid\ttext\r\n007\t"你,好"\r\n8\t\r\n'.encode("utf-16-be")),
        ("jsonl", '[{"id": "007", "text": "你,好"}, {"text": "", "id": "8"}]'.encode("utf-32")),
        ("csv", '评论导出,\n,\n"共 2 条, 一月"\nid,text\n007,"你,好"\n8,\n'),
        ("records", "[一月] 评论\nsep=;\nid;text\n007;你,好\n8;\n"),
        ("csv", 'Text,\n\nid,text\n007,"你,好"\n8,\n'),
        ("tsv", '"id"\t"text"\n"007"\t"你,好"\n"8"\t""\n'),
    ],
)
def test_records_are_the_same_however_they_were_saved(source, kind, content):
    assert [record[1:] for record in read(source(content, kind))] == [("你,好", {"id": "007"}), ("", {"id": "8"})]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("row", ["{number}\t{text}", "{text}\t{number}", "{number}\t{text}\t5"])
def test_quotation_marks_are_text_in_a_tsv_that_does_not_quote(source, row, ending):
    texts = ['"屏幕太暗', "还行", '屏幕是15"', '"好评"', '"便宜"是真的', '说"不"', '"', '"没有下文']
    rows = [row.format(number=number, text=text) for number, text in enumerate(["text", *texts])]
    for kind in ("tsv", "csv", "records"):
        assert [record[:2] for record in read(source(ending.join(rows), kind))] == list(enumerate(texts, 2))


@given(st.lists(st.lists(st.text('好",\t\n ', max_size=6), min_size=2, max_size=2), max_size=5))
def test_a_tsv_reads_as_excel_saved_it(tmp_path_factory, rows):
    rows = [[f"{number}", *row] for number, row in enumerate(rows)]
    content = io.StringIO()
    csv.writer(content, "excel-tab").writerows([["id", "text", "note"], *rows])
    path = tmp_path_factory.getbasetemp() / "excel.tsv"
    path.write_bytes(content.getvalue().encode("utf-16"))
    assert [[f["id"], text, f["note"]] for _, text, f in read(Source(path, "tsv", "text", "utf-8"))] == rows


def test_a_tsv_reads_as_pandas_saved_it(source):
    content = 'id\ttext\tn\n1\t"你\n\n好"\t5\n2\t"说""不"""\t5\n3\t"a\tb"\t5\n4\t"a\n\tb\nc"\n'
    assert [text for _, text, _ in read(source(content, "tsv"))] == ["你\n\n好", '说"不"', "a\tb", "a\n\tb\nc"]


def test_quoting_settles_what_is_ambiguous(source):
    content = 'text\n"太暗\n是15"\n'
    assert read(source(content, "tsv", quoting="csv")) == [(2, "太暗\n是15", {})]
    assert read(source(content, "tsv", quoting="none")) == [(2, '"太暗', {}), (3, '是15"', {})]


def test_stray_quotation_marks_do_not_make_lines_be_read_again_and_again(source, monkeypatch):
    put_back, counts = lines.Lines.put_back, []
    monkeypatch.setattr(lines.Lines, "put_back", lambda self, back: counts.append(len(back)) or put_back(self, back))
    assert len(read(source("id\ttext\n" + 'x"\t"y\n' * 500, "tsv"))) == 500 >= sum(counts)


def test_a_title_counts_among_the_rows(source):
    assert read(source("一月的评论\n\ntext\n好\n", "csv")) == [(4, "好", {})]


@pytest.mark.parametrize("piece", [3, 7, 1 << 16])
@pytest.mark.parametrize("indent", [None, 1])
def test_an_array_is_read_in_pieces(source, monkeypatch, piece, indent):
    monkeypatch.setattr(lines, "_PIECE", piece)
    items = [{"n": -1.5e-7 * n, "ok": [True, None], "text": '𠮷"\\]' * n} for n in range(30)]
    expected = [(row, item["text"], {"n": item["n"], "ok": item["ok"]}) for row, item in enumerate(items, 1)]
    assert read(source(json.dumps(items, indent=indent), "jsonl")) == expected
    assert read(source('["好", null]', "jsonl")) == [(1, "好", {}), (2, "", {})]
    assert read(source("[]", "jsonl")) == []


@pytest.mark.parametrize(
    ("kind", "content", "places"),
    [
        ("text", b"a\n\xff\nb", ["line 2"]),
        ("jsonl", b'{oops\n{"text": "a"}\n{"text": 5}\n{"text": "b"}\n{"te', ["line 1", "line 3", "line 5"]),
        ("jsonl", b'[{"text": "a"}, 12345, {"text": "\xff"}, {"text": "b"}]', ["record 2", "record 3"]),
        ("csv", b'id,text\n1,"open\n2,a\n3,x,y\n4,"b"\n5,\xff', ["line 2", "line 4", "line 6"]),
        ("tsv", b"id\ttext\n1\ta\n2\tx\ty\n3\tb", ["line 3"]),
    ],
)
def test_bad_records_can_be_skipped_and_are_listed(source, capsys, kind, content, places):
    assert [text for _, text, _ in read(source(content, kind, skips_bad=True))] == ["a", "b"]
    *listed, total = capsys.readouterr().err.splitlines()
    assert [line.split(", ")[1].split(":")[0] for line in listed] == places
    assert total.endswith(f"bad records skipped: {len(places)}")


def test_skipping_every_record_is_a_failure(source):
    with pytest.raises(ValueError, match="no record could be read"):
        read(source("你好\n\n再见".encode("gbk"), "text", skips_bad=True))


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
        ("csv", "标题\ntext\n你好".encode("gbk"), "line 1: .*--encoding"),
        ("jsonl", '{"text": "你好"}'.encode("gbk"), "line 1: .*--encoding"),
        ("csv", "id,评论\n1,好", r"line 1.*no field is named 'text' \(there are: 'id', '评论'\).*--field"),
        ("csv", "text,text\n好,好", "2 fields are named 'text'"),
        ("csv", "id,text\n1,好\n2,你,好", "line 3: 3 cells under a header of 2"),
        ("csv", 'id,text\n1,"好\n2,好\n', "line 2: .*quotation marks"),
        ("jsonl", '{"text": "好"}\n{"text": ', "line 2: not JSON Lines"),
        ("jsonl", '{"text": "好"}\n[1]', r"line 2: \[1\] is not an object"),
        ("jsonl", '[{"text": "好"},\n{"text": "好"}', "line 2: not JSON .*the end of the file"),
        ("jsonl", '[{"text": "好"},\n{"text": 好}]', "line 2: not JSON .*'好}]'"),
        ("jsonl", '[{"text": "好"}, {"body": "好"}]', "record 2: no field is named 'text'"),
        ("jsonl", '[{"text": "你好"}]'.encode("gbk"), "record 1: .*--encoding"),
        ("jsonl", "[" * 100_000, "line 1: not JSON"),
        ("jsonl", "[\n" * 100_000, "not JSON"),
        ("csv", "标题\nid,type,评论\n1,text,好", r"line 2.*there are: 'id', 'type', '评论'"),
        ("tsv", 'text\n"屏幕太暗\n屏幕是15"\n', "line 2: the 2 lines from here .*--quoting"),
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
