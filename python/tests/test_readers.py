import hashlib
import json

import pytest
from nltp.train.conversion import ltp_entities, ltp_words
from nltp.train.readers import READERS, DataError
from nltp.train.sentence import UNSURE, Edge, Frame, Sentence, Span

CONLLU = """# text = 猫睡了
1\t猫\t_\tNOUN\tn\t_\t2\tSBV\t2:AGT|3:EXP\t_
2\t睡\t_\tVERB\tv\t_\t0\tHED\t0:Root\t_
3\t了\t_\tAUX\tu\t_\t2\tRAD\t2:mDEPD\t_
"""
FILES = {
    "conllu": (
        CONLLU,
        Sentence(
            ["猫", "睡", "了"],
            ["n", "v", "u"],
            ["NOUN", "VERB", "AUX"],
            tree=[Edge(0, 1, "SBV"), Edge(1, None, "HED"), Edge(2, 1, "RAD")],
            graph=[Edge(0, 1, "AGT"), Edge(0, 2, "EXP"), Edge(1, None, "Root"), Edge(2, 1, "mDEPD")],
        ),
    ),
    "bio": ("#\tO\n去\tO\n北\tB-LOC\n京\tI-LOC\n", Sentence(["#去", "北京"], entities=[Span(1, 2, "LOC")])),
    "words": ("猫\t睡\t了\n", Sentence(["猫", "睡", "了"])),
    "tagged": (
        "小王/nh/S-Nh\t1/2/m/O\n",
        Sentence(["小王", "1/2"], ["nh", "m"], entities=[Span(0, 1, "Nh")]),
    ),
    "role-columns": (
        "小\t_\tB-ARG0\n猫\t_\tI-ARG0\n睡\tY\tO\n",
        Sentence(["小", "猫", "睡"], frames=[Frame(2, [Span(0, 2, "A0")])]),
    ),
    "frames": (
        '{"words": ["猫", "睡"],\t"frames": [{"predicate": 1, "arguments": [{"label": "A0", "words": [0, 1]}]}]}\n',
        Sentence(["猫", "睡"], frames=[Frame(1, [Span(0, 1, "A0")])]),
    ),
}


@pytest.fixture
def read(tmp_path):
    def read(format, content):
        path = tmp_path / "corpus"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(READERS[format](path))

    return read


@pytest.mark.parametrize("format", FILES)
def test_a_format_reads_the_same_however_it_was_saved(read, format):
    text, expected = FILES[format]
    assert read(format, text) == [expected]
    untidy = "\ufeff" + (text + " \n\n" + text.rstrip()).replace("\t", "  ").replace("\n", " \r\n")
    assert read(format, untidy) == [expected, expected]
    assert read(format, text.encode("utf-16")) == read(format, ("\ufeff" + text).encode("utf-16-be")) == [expected]


def test_records_may_be_an_array(read):
    text, expected = FILES["frames"]
    assert read("frames", json.dumps([json.loads(text)] * 2, indent=2)) == [expected, expected]
    assert read("json-text", '[{"passage": "甲", "questions": ["乙", 1]}]') == [Sentence(["甲"]), Sentence(["乙"])]


def test_weibos_places_in_the_word_are_no_text(read):
    expected = Sentence(["南京", "10"], entities=[Span(0, 1, "Ns")])
    assert read("bio", "南0 B-Ns\n京1 I-Ns\n10 O\n011 O\n") == [expected]
    assert read("bio", "歼10 B-Product\n飞 O\n")[0].words == ["歼10", "飞"]
    assert read("bio", "A4 B-Product\n10 O\n")[0].words == ["A4", "10"]


def test_a_spreadsheets_quoted_cells_are_read(read):
    assert read("bio", '""""\tO\n","\tO\n"\tO\n')[0].words == ['","']


@pytest.mark.parametrize(
    "line",
    [
        "[北京/ns 大学/n]nt [/w ]/w",
        "[北京/ns 大学/n]/nt [/w ]/w",
        "[北京/ns 大学/n ]nt [/w ]/w",
        "[[北京/ns]ns 大学/n]nt [/w ]/w",
        "19980101-01-001-001/m  [北京/ns 大学/n]nt [/w ]/w",
    ],
)
def test_compounds_as_each_edition_writes_them(read, line):
    expected = Sentence(["北京", "大学", "[", "]"], ["ns", "n", "w", "w"], entities=[Span(0, 2, "nt")])
    assert read("tagged", line) == [expected]


def test_edges_from_empty_nodes_are_left_out(read):
    text = CONLLU.replace("3:EXP", "2.1:nsubj").replace("2:mDEPD", "2.1:aux") + "3.1" + "\t_" * 9
    assert read("conllu", text)[0].graph == [Edge(0, 1, "AGT"), Edge(1, None, "Root"), Edge(2, 1, "RAD")]


STANDOFF = "# source = text.txt\n" + hashlib.sha256("天黑了。小猫睡了".encode()).hexdigest()[:16]
STANDOFF += " 4|2/n/2/SBV 1/v/0/HED 1/u/2/RAD|1 A0=0:1|Nh=0:1"


def test_standoff_labels_find_their_text(read, tmp_path):
    (tmp_path / "text.txt").write_text("别的。\n天黑了。 小猫 睡了\n", encoding="utf-8")
    tree = [Edge(0, 1, "SBV"), Edge(1, None, "HED"), Edge(2, 1, "RAD")]
    layers = {"entities": [Span(0, 1, "Nh")], "tree": tree, "frames": [Frame(1, [Span(0, 1, "A0")])]}
    assert read("standoff", STANDOFF) == [Sentence(["小猫", "睡", "了"], ["n", "v", "u"], **layers)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("txt\n", "txt\nf", "no paragraph with the hash"),
        (" 4|", " 5|", "do not fit"),
        ("u/2", "u/0", "one root"),
        ("n/2/SBV 1/v/0/HED 1/u/2", "n/3/SBV 1/v/0/HED 1/u/1", "a cycle"),
        ("n/2", "n/3", "arcs that cross"),
        ("A0=0:1", "A0=0:2", "spans overlap"),
        ("A0=0:1", "A0=0:1 A0=2:3", "numbered role twice"),
        ("Nh=0:1", "Nh=0:4", "lie outside"),
    ],
)
def test_standoff_labels_are_validated(read, tmp_path, old, new, message):
    (tmp_path / "text.txt").write_text("天黑了。小猫睡了", encoding="utf-8")
    with pytest.raises(DataError, match=f"line 2: .*{message}"):
        read("standoff", STANDOFF.replace(old, new))


def test_bioes_over_words_keeps_the_words(read):
    (sentence,) = read("bio", "# a comment\n小王 S-Nh\n北京 b-Ni\n大学 E-Ni\n上海 I-Ns\n")
    assert sentence.entities == [Span(0, 1, "Nh"), Span(1, 3, "Ni"), Span(3, 4, "Ns")]


def test_semevals_repeated_lines_are_a_graph(read):
    rows = [(1, "猫", 2, "Agt"), (1, "猫", 3, "Agt"), (2, "去", 0, "Root"), (3, "睡", 2, "eSucc")]
    (sentence,) = read("conllu", "".join(f"{i} {w} {w} N N _ {head} {label} _ _\n" for i, w, head, label in rows))
    assert sentence.words == ["猫", "去", "睡"] and sentence.tree is None
    assert sentence.graph == [Edge(0, 1, "Agt"), Edge(0, 2, "Agt"), Edge(1, None, "Root"), Edge(2, 1, "eSucc")]


@pytest.mark.parametrize(
    ("format", "content", "message"),
    [
        ("conllu", CONLLU.replace("\t2\tRAD", "\t9\tRAD"), "line 4: the head '9'"),
        ("conllu", CONLLU.replace("\tVERB", ""), "line 3: expected 10 columns, found 9"),
        ("conllu", CONLLU + CONLLU, "line 6: expected word 4"),
        ("bio", "北 B-LOC\n京 LOC\n", "line 2: 'LOC' is not O or a tag"),
        ("bio", "北 O\n京\n", "line 2: expected a token and a tag"),
        ("tagged", "猫/n\n猫/n 睡\n", "line 2: expected word/tag, found '睡'"),
        ("role-columns", "角色 标注\n\n睡 Y O\n", "line 1: expected Y or _ after the word"),
        ("role-columns", "猫 _ O\n睡 Y\n", "line 2: expected 3 columns"),
        ("conllu", CONLLU.replace("\t睡", "\t "), "line 3: the word, in the second column, is blank"),
        ("conllu", CONLLU.replace("2:mDEPD", "2"), "line 4: the arc from 2 has no label"),
        ("tagged", "[猫/n 睡/v\n", "line 1: the bracket before '猫' is never closed"),
        ("frames", '{"words": ["猫"]}', "line 1: frames: Field required"),
        ("frames", '{"words": "猫", "frames": []}', "line 1: words: Input should be a valid list"),
        ("frames", '[{"words": ["猫", 1, " "], "frames": []}]', "record 1: words.1: .*string; words.2: "),
        ("frames", FILES["frames"][0].replace('"A0"', "0"), "line 1: frames.0.arguments.0.label: "),
        ("frames", FILES["frames"][0].replace("[0, 1]", "[0, 3]"), "line 1: a predicate or argument lies outside"),
        ("frames", "[\n{]", "line 2: Expecting"),
        ("words", "猫\n".encode() + "睡".encode("gbk") + b"\xff", "line 2: 'utf-8' codec"),
    ],
)
def test_a_bad_line_is_reported_with_its_file_and_number(read, format, content, message):
    with pytest.raises(DataError, match=f"corpus, {message}"):
        read(format, content)


def test_peoples_daily_names_are_joined_and_tags_mapped(read):
    (sentence,) = read("tagged", "王/nr 小明/nr 李/nr 华/nr 在/p [青山/ns 大学/n]nt 访/Vg 美/j\n")
    converted = ltp_words(sentence)
    assert converted.words == ["王小明", "李华", "在", "青山", "大学", "访", "美"]
    assert converted.tags == ["nh", "nh", "p", "ns", "n", "v", "j"]
    assert converted.entities == [Span(0, 1, "Nh"), Span(1, 2, "Nh"), Span(3, 5, "Ni"), Span(6, 7, UNSURE)]


def test_entity_labels_become_ltps_and_others_stay():
    spans = [Span(0, 1, "GPE.NAM"), Span(1, 2, "PER.NOM"), Span(2, 3, "Product")]
    assert ltp_entities(Sentence(list("甲乙丙"), entities=spans)).entities == [Span(0, 1, "Ns"), Span(2, 3, "Product")]
