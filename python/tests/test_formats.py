"""The core's writer, on documents that are written out in full."""

import csv
import io
import json
import re

import conllu
import pytest
from drawing_documents import plain_document, short_document
from nltp import Document, _native
from nltp.command.options import SUFFIXES

BLANK = {"text": " ", "sentences": []}


def written(format, documents, records=None, fields_vary=False):
    """A document a batch, so that the writer has to remember what it wrote."""
    writer, content = _native.Writer(format, fields_vary), b""
    for row, (document, record) in enumerate(zip(documents, records or [{}] * len(documents), strict=True), 1):
        fields = [(name, json.dumps(value, ensure_ascii=False)) for name, value in record.items()]
        content += writer.write([Document(json.dumps(document))], [(row, fields)])
    return (content + writer.finish()).decode()


def rows(content):
    assert content.startswith("\ufeff") and content.endswith("\r\n")
    return list(csv.reader(io.StringIO(content[1:], newline="")))


def test_plain_formats_have_a_line_for_every_document():
    documents = [short_document(), BLANK, plain_document(["New\nYork", "好"])]
    assert written("words", documents) == "王芳 请 李明 去 杭州 参加 会议 。\n\nNew_York 好\n"
    assert written("tagged", documents[:2]) == "王芳/nh 请/v 李明/nh 去/v 杭州/ns 参加/v 会议/n 。/wp\n\n"


def test_json_lines_keep_fields_and_rename_those_that_clash():
    record = {"id": 2**70, "text": "a", "input_text": "b", "tags": [None, {"好": 1.5}]}
    lines = written("jsonl", [short_document(), BLANK], [record, {}]).splitlines()
    kept = {"id": 2**70, "input_input_text": "a", "input_text": "b", "tags": record["tags"]}
    assert [json.loads(line) for line in lines] == [kept | short_document(), BLANK]


def test_json_bytes_are_to_json():
    document = Document(json.dumps(short_document()))
    assert _native.json_bytes([document]) == [document.to_json().encode()]


@pytest.mark.parametrize("format", SUFFIXES)
def test_nothing_that_a_terminal_obeys_gets_through(format):
    text = "好\x1b[2J\x9b2J\x85\x07"
    document = plain_document([text])
    document["sentences"][0]["entities"] = [{"label": "Nh", "text": text, "start": 0, "end": 10, "words": [0, 1]}]
    content = written(format, [document], [{text: text}])
    assert "好" in content and not set(content) & set("\x1b\x9b\x85\x07")


def test_escaped_json_is_the_same_text():
    document = plain_document(["“a\u2028\x7f\x9f\u202e·”"])
    (line,) = written("jsonl", [document]).splitlines()
    assert json.loads(line) == document


def test_conllu_ids_are_distinct_and_it_reads_back():
    content = written("conllu", [short_document(), BLANK, short_document()])
    sentences = conllu.parse(content)
    assert [sentence.metadata["sent_id"] for sentence in sentences] == ["1-1", "3-1"]
    assert "".join(sentence.serialize() for sentence in sentences) == content


def test_conllu_marks_documents_and_rebuilds_their_text(own_ltp):
    def unescaped(text):
        plain = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}
        return re.sub(r"\\(u.{4}|U.{8}|.)", lambda found: plain.get(found[1]) or chr(int(found[1][1:], 16)), text)

    own_ltp.add_word("a|b c")
    texts = ["\ufeff 你好。\r\n\r\n他 来  了\u3000吗\u200b？ 用a|b\tc\U000e0001\n", "好"]
    rebuilt = {}
    for sentence in conllu.parse(written("conllu", [document.to_dict() for document in own_ltp.analyze(texts)])):
        if "newdoc id" in sentence.metadata:
            pieces = rebuilt[sentence.metadata["newdoc id"]] = []
        for word in sentence:
            misc = {name: unescaped(value) for name, value in (word["misc"] or {}).items()}
            after = "" if "SpaceAfter" in misc else misc.get("SpacesAfter", " ")
            pieces += [misc.get("SpacesBefore", ""), misc.get("SpacesInToken", word["form"]), after]
    assert {id: "".join(pieces) for id, pieces in rebuilt.items()} == {"1": texts[0], "2": texts[1]}
    assert own_ltp.analyze("好").to_conllu().startswith("# newdoc\n# sent_id = 1\n")


def test_the_rows_of_one_record_reach_a_file_in_parts():
    class Parts(list):
        write = list.append

    batch = [Document(json.dumps(plain_document("字" * 200)))], [(1, [("note", json.dumps("x" * 50_000))])]
    parts = Parts()
    _native.Writer("words-csv", False).write_to(parts, *batch)
    assert b"".join(parts) == _native.Writer("words-csv", False).write(*batch)
    assert max(map(len, parts)) < 2**21


def test_a_page_of_one_document_is_to_html():
    assert written("html", [short_document()]) == Document(json.dumps(short_document())).to_html()
    assert written("html", []).rstrip().endswith("</html>")


def test_word_rows():
    table = rows(written("words-csv", [BLANK, short_document()], [{"id": 7}, {"id": 8}]))
    assert table[:3] == [
        ["row", "sentence", "index", "word", "start", "end", "pos", "entity", "head", "deprel", "id"],
        ["2", "0", "0", "王芳", "0", "2", "nh", "S-Nh", "1", "SBV", "8"],
        ["2", "0", "1", "请", "2", "3", "v", "", "", "HED", "8"],
    ]
    assert len(table) == 9
    assert rows(written("words-csv", [])) == [table[0][:-1]]


def test_entity_rows_lose_no_field_of_any_record():
    records = [{"label": 'a,"b"\nc', "n": None}, {"n": [1], "new": "好"}]
    table = rows(written("entities-csv", [short_document()] * 2, records, fields_vary=True))
    assert table[0] == ["row", "sentence", "entity", "label", "start", "end", "input_label", "n", "other_fields"]
    assert table[1] == ["1", "0", "王芳", "Nh", "0", "2", 'a,"b"\nc', "", ""]
    assert table[6] == ["2", "0", "杭州", "Ns", "6", "8", "", "[1]", '{"new":"好"}']


@pytest.mark.parametrize(
    "cell", ["=1+1", "+A1", "-1+A1", "-", "-inf", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1", "=a;b"]
)
def test_no_cell_is_a_formula(cell):
    header, row = rows(written("words-csv", [plain_document([cell])], [{cell: cell}]))
    assert header[-1] == row[3] == row[-1] == "'" + cell


def test_negative_numbers_stay_numbers():
    assert rows(written("words-csv", [plain_document(["-5"])], [{"n": -2.5}]))[1][3::7] == ["-5", "-2.5"]


def test_an_unknown_format_lists_the_known():
    with pytest.raises(ValueError, match="one of table, .*entities-csv, not xml"):
        _native.Writer("xml", False)
