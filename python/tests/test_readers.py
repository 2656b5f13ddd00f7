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
        ("role-columns", "猫 _ O\n睡 Y\n", "line 2: expected 3 columns"),
        ("frames", '{"words": []}', "line 1: missing key 'frames'"),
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
