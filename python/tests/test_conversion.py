"""The rule conversions, on short sentences. Words are written `word/tag/head:label`, with heads counted from 0."""

import re

import pytest
from nltp.train.conversion import CONVERSIONS
from nltp.train.conversion.adjuncts import adjunct_label
from nltp.train.conversion.graph_labels import coarse_graph
from nltp.train.conversion.graph_trees import ltp_tree_from_graph
from nltp.train.conversion.recut import recut
from nltp.train.conversion.roles import frames_from_graph, with_adjunct_labels
from nltp.train.conversion.ud_trees import ltp_tree_from_ud
from nltp.train.sentence import Edge, Frame, Sentence, Span


def parse(text: str) -> tuple[list[str], list[str], list[Edge]]:
    rows = [item.split("/") for item in text.split()]
    arcs = [(index, arc.partition(":")) for index, row in enumerate(rows) for arc in row[-1].split("|")]
    edges = [Edge(index, int(head) if head else None, label) for index, (head, _, label) in arcs]
    return [row[0] for row in rows], [row[1] for row in rows], edges


def tree(text: str) -> Sentence:
    words, _, edges = parse(text)
    return Sentence(words, tree=edges)


def ud(text: str) -> Sentence:
    words, tags, edges = parse(text)
    return Sentence(words, universal_tags=tags, tree=edges)


def graph(text: str) -> Sentence:
    words, tags, edges = parse(text)
    return Sentence(words, tags, graph=edges)


def roles(sentence: Sentence | None) -> list[str]:
    assert sentence is not None and sentence.frames is not None
    words = sentence.words
    return [
        " ".join([words[predicate], *(f"{label}={''.join(words[start:end])}" for start, end, label in arguments)])
        for predicate, arguments in sentence.frames
    ]


# Each case is a UD tree, the same sentence's graph, and the one tree that both must give.
TREES = {
    "preposition and localiser": (
        "猫/NOUN/4:nsubj 在/ADP/2:case 屋/NOUN/4:obl 里/ADP/2:case 睡觉/VERB/:root 。/PUNCT/4:punct",
        "猫/NN/4:Agt 在/P/2:mPrep 屋/NN/4:Loc 里/LC/2:mRang 睡觉/VV/:Root 。/PU/4:mPunc",
        "猫/4:SBV 在/4:ADV 屋/3:ATT 里/1:POB 睡觉/:HED 。/4:WP",
    ),
    "copula and measure word": (
        "她/PRON/4:nsubj 是/AUX/4:cop 一/NUM/4:nummod 位/NOUN/2:clf 医生/NOUN/:root",
        "她/PN/1:Exp 是/VC/:Root 一/CD/3:Quan 位/M/4:Qp 医生/NN/1:Clas",
        "她/1:SBV 是/:HED 一/3:ATT 位/4:ATT 医生/1:VOB",
    ),
    "clauses with a shared subject": (
        "他/PRON/5:nsubj 关/VERB/5:advcl 了/AUX/1:aux 灯/NOUN/1:obj ，/PUNCT/1:punct 走/VERB/:root 。/PUNCT/5:punct",
        "他/PN/1:Agt|5:Agt 关/VV/:Root 了/AS/1:mTime 灯/NN/1:Pat ，/PU/1:mPunc 走/VV/1:eSucc 。/PU/5:mPunc",
        "他/1:SBV 关/:HED 了/1:RAD 灯/1:VOB ，/1:WP 走/1:COO 。/1:WP",
    ),
    "conjuncts": (
        "茶/NOUN/5:nsubj 、/PUNCT/2:punct 酒/NOUN/0:conj 和/CCONJ/4:cc 水/NOUN/0:conj 免费/VERB/:root",
        "茶/NN/2:eCoo 、/PU/0:mPunc 酒/NN/4:eCoo 和/CC/4:mConj 水/NN/5:Exp 免费/VV/:Root",
        "茶/5:SBV 、/2:WP 酒/0:COO 和/4:LAD 水/0:COO 免费/:HED",
    ),
    "pivot": (
        "我/PRON/1:nsubj 请/VERB/:root 他/PRON/3:nsubj 喝/VERB/1:ccomp 茶/NOUN/3:obj",
        "我/PN/1:Agt 请/VV/:Root 他/PN/1:Datv|3:Agt 喝/VV/1:ePurp 茶/NN/3:Pat",
        "我/1:SBV 请/:HED 他/1:DBL 喝/1:VOB 茶/3:VOB",
    ),
    "passive without an agent": (
        "门/NOUN/2:nsubj:pass 被/AUX/2:aux:pass 撞/VERB/:root 开/VERB/2:compound:vv",
        "门/NN/2:Pat 被/SB/2:mPrep 撞/VV/:Root 开/VV/2:Cons",
        "门/2:FOB 被/2:ADV 撞/:HED 开/2:CMP",
    ),
    "agent after 被": (
        "树/NOUN/3:nsubj:pass 被/AUX/3:aux:pass 雷/NOUN/3:nsubj 击中/VERB/:root",
        "树/NN/3:Pat 被/SB/2:mPrep 雷/NN/3:Agt 击中/VV/:Root",
        "树/3:FOB 被/3:ADV 雷/1:POB 击中/:HED",
    ),
    "agent after 让": (
        "鱼/NOUN/3:nsubj 让/ADP/2:case 猫/NOUN/3:obl 叼走/VERB/:root",
        "鱼/NN/3:Pat 让/VV/2:mPrep 猫/NN/3:Agt 叼走/NN/:Root",
        "鱼/3:FOB 让/3:ADV 猫/1:POB 叼走/:HED",
    ),
    "viewpoint": (
        "一般/ADJ/2:advmod 来/ADV/2:mark 说/VERB/:root 山路/NOUN/4:nsubj 陡/ADJ/2:ccomp",
        "一般/AD/2:Mann 来/MSP/2:mVain 说/VV/4:mPars 山路/NN/4:Exp 陡/VA/:Root",
        "一般/4:ADV 来/0:RAD 说/0:RAD 山路/4:SBV 陡/:HED",
    ),
    "approximate amount": (
        "有/VERB/:root 五/NUM/2:nummod 米/NOUN/0:obj 左右/ADP/2:case",
        "有/VE/:Root 五/CD/2:Quan 米/M/0:Belg 左右/LC/2:mRang",
        "有/:HED 五/2:ATT 米/0:VOB 左右/2:RAD",
    ),
    "determiner before a numeral": (
        "每/DET/2:det 三/NUM/2:nummod 天/NOUN/3:obl 浇/VERB/:root",
        "每/DT/2:Sco 三/CD/2:Quan 天/M/3:Time 浇/VV/:Root",
        "每/1:ATT 三/2:ATT 天/3:ADV 浇/:HED",
    ),
    "degree": (
        "汤/NOUN/1:nsubj 有点/VERB/:root 咸/ADJ/1:xcomp",
        "汤/NN/2:Exp 有点/AD/2:mDegr 咸/VA/:Root",
        "汤/2:SBV 有点/2:ADV 咸/:HED",
    ),
    "negated modal, and 到 as a complement": (
        "不/ADV/2:advmod 能/AUX/2:aux 搬/VERB/:root 到/ADP/4:case 楼上/NOUN/2:obl",
        "不/AD/2:mNeg 能/VV/2:mMod 搬/VV/:Root 到/P/4:mPrep 楼上/NN/2:Lfin",
        "不/1:ADV 能/2:ADV 搬/:HED 到/2:CMP 楼上/2:VOB",
    ),
    "marks after later clauses": (
        "洗/VERB/:root ，/PUNCT/2:punct 切/VERB/0:conj ；/PUNCT/4:punct 炒/VERB/2:conj ，/PUNCT/6:punct 吃/VERB/4:conj",
        "洗/VV/:Root ，/PU/0:mPunc 切/VV/0:eSucc ；/PU/2:mPunc 炒/VV/2:eSucc ，/PU/4:mPunc 吃/VV/4:eSucc",
        "洗/:HED ，/0:WP 切/0:COO ；/0:WP 炒/0:COO ，/0:WP 吃/0:COO",
    ),
    "dateline": (
        "本报/NOUN/3:nmod 五月/NOUN/2:nmod 一日/NOUN/3:obl 电/NOUN/:root",
        "本报/NN/3:Orig 五月/NT/2:Tmod 一日/NT/3:Time 电/NN/:Root",
        "本报/3:ATT 五月/2:ATT 一日/3:ATT 电/:HED",
    ),
    "agent after 由": (
        "桥/NOUN/1:nsubj 由/VERB/:root 村民/NOUN/3:nsubj 修建/VERB/1:ccomp",
        "桥/NN/3:Prod 由/P/2:mPrep 村民/NN/3:Agt 修建/VV/:Root",
        "桥/3:FOB 由/3:ADV 村民/1:POB 修建/:HED",
    ),
    "preposition after the verb": (
        "他/PRON/1:nsubj 生/VERB/:root 于/ADP/1:mark 杭州/PROPN/1:obj",
        "他/PN/1:Exp 生/VV/:Root 于/P/3:mPrep 杭州/NR/1:Loc",
        "他/1:SBV 生/:HED 于/1:CMP 杭州/2:POB",
    ),
    "indirect object and title": (
        "送/VERB/:root 他/PRON/0:iobj 《/PUNCT/3:punct 诗经/PROPN/0:obj 》/PUNCT/3:punct",
        "送/VV/:Root 他/PN/0:Datv 《/PU/3:mPunc 诗经/NR/0:Pat 》/PU/3:mPunc",
        "送/:HED 他/0:IOB 《/3:WP 诗经/0:VOB 》/3:WP",
    ),
    "prepositional attribute": (
        "对/ADP/1:case 家/NOUN/3:nmod 的/PART/1:case 思念/NOUN/:root",
        "对/P/1:mPrep 家/NN/3:Datv 的/DEG/1:mAux 思念/NN/:Root",
        "对/3:ATT 家/0:POB 的/0:RAD 思念/:HED",
    ),
}


@pytest.mark.parametrize(("ud_text", "graph_text", "expected"), TREES.values(), ids=TREES)
def test_both_treebanks_give_the_same_tree(ud_text: str, graph_text: str, expected: str) -> None:
    assert ltp_tree_from_ud(ud(ud_text)) == tree(expected)
    converted = ltp_tree_from_graph(graph(graph_text))
    assert converted is not None and converted.tree == tree(expected).tree


def test_a_fused_copula_is_split() -> None:
    converted = ltp_tree_from_ud(ud("他們/PRON/2:nsubj 都是/AUX/2:cop 學生/NOUN/:root"))
    assert converted == tree("他們/2:SBV 都/2:ADV 是/:HED 學生/2:VOB")


def test_a_crossing_arc_is_lifted() -> None:
    converted = ltp_tree_from_ud(ud("茶/NOUN/3:obj:periph 我/PRON/2:nsubj 爱/VERB/:root 喝/VERB/2:xcomp"))
    assert converted == tree("茶/2:FOB 我/2:SBV 爱/:HED 喝/2:VOB")


def test_unsound_input_is_not_converted() -> None:
    assert ltp_tree_from_ud(ud("来/VERB/:root 去/VERB/:root")) is None
    assert ltp_tree_from_ud(ud("来/VERB/:root 去/VERB/2:conj 走/VERB/1:conj")) is None
    assert ltp_tree_from_ud(ud("。/PUNCT/:root ！/PUNCT/0:punct")) is None
    for convert in (ltp_tree_from_ud, ltp_tree_from_graph, coarse_graph, frames_from_graph, with_adjunct_labels):
        assert convert(Sentence(["好"])) is None


def test_coarse_labels_keep_their_prefix() -> None:
    fine = graph("有/VE/2:rPoss 的/DEC/0:mAux 人/NN/3:Aft 爱/VV/:Root 唱/VV/3:dProd")
    assert coarse_graph(fine) == graph("有/VE/2:rEXP 的/DEC/0:mDEPD 人/NN/3:AGT 爱/VV/:Root 唱/VV/3:dCONT")
    assert coarse_graph(graph("好/VA/:Unknown")) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "我/PN/6:Agt 明天/NT/6:Time 不/AD/3:mNeg 能/VV/6:mMod 在/P/5:mPrep 家/NN/6:Loc 做/VV/:Root 饭/NN/6:Prod",
            ["做 A0=我 ARGM-TMP=明天 ARGM-ADV=不 ARGM-LOC=在家 A1=饭"],
        ),
        (
            "他/PN/3:Agt 把/BA/2:mPrep 书/NN/3:Pat 放/VV/:Root 在/P/5:mPrep 床头/NN/3:Lfin 。/PU/3:mPunc",
            ["放 A0=他 A1=书 A2=在床头"],
        ),
        (
            "这/PN/1:Exp 是/VC/:Root 她/PN/3:Agt 买/VV/6:rPat 的/DEC/3:mAux 新/JJ/6:Desc 车/NN/1:Clas",
            ["是 A0=这 A1=她买的新车", "买 A0=她 A1=新车"],
        ),
        (TREES["agent after 被"][1], ["击中 A1=树 A0=雷"]),
        (TREES["agent after 让"][1], ["叼走 A1=鱼 A0=猫"]),
        (TREES["pivot"][1], ["请 A0=我 A1=他 A2=喝茶", "喝 A0=他 A1=茶"]),
        ("他/PN/1:Agt 起床/VV/:Root ，/PU/1:mPunc 洗/VV/1:eSucc 脸/NN/3:Pat", ["起床 A0=他", "洗 A0=他 A1=脸"]),
        (
            "如果/CS/2:mConj 天/NN/2:Exp 冷/VA/5:eSupp ，/PU/2:mPunc 我/PN/5:Agt 回家/VV/:Root",
            ["冷 A0=天", "回家 ARGM-CND=如果天冷 A0=我"],
        ),
    ],
)
def test_frames_from_graph(text: str, expected: list[str]) -> None:
    assert roles(frames_from_graph(graph(text))) == expected


@pytest.mark.parametrize(
    ("label", "texts"),
    [
        ("ADV", "不 已经 马上 自己 第一次"),
        ("TMP", "明年 在下雨的时候 从去年"),
        ("LOC", "在车站 院子里"),
        ("MNR", "用毛笔 慢慢地"),
        ("PRP", "为了健康 因为下雨"),
        ("BNF", "给奶奶"),
        ("CND", "如果有空"),
        ("DIR", "向南 从山上"),
        ("DIS", "但是"),
        ("EXT", "三遍"),
        ("TPC", "关于天气"),
    ],
)
def test_adjunct_labels(label: str, texts: str) -> None:
    assert {adjunct_label([text]) for text in texts.split()} == {f"ARGM-{label}"}


def test_named_adjuncts_overlap_nothing() -> None:
    spans = [Span(0, 1, "AM"), Span(0, 2, "AM"), Span(1, 2, "A0"), Span(2, 4, "AM")]
    sentence = Sentence(["今天", "我", "休息", "了"], frames=[Frame(2, spans)])
    assert roles(with_adjunct_labels(sentence)) == ["休息 ARGM-TMP=今天 A0=我"]


def test_recut_merges_a_verb_and_its_preposition() -> None:
    sentence = tree("博物/1:ATT 馆/2:SBV 位/:HED 于/2:CMP 城东/3:POB")
    assert recut(sentence, ["博物馆", "位于", "城", "东"]) == tree("博物馆/1:SBV 位于/:HED 城东/1:VOB")


@pytest.mark.parametrize("words", [["他也", "来"], ["别的", "字"]])
def test_recut_keeps_siblings_and_other_text_apart(words: list[str]) -> None:
    sentence = tree("他/2:SBV 也/2:ADV 来/:HED")
    assert recut(sentence, words) == sentence


def test_recut_leaves_no_duplicate_edge() -> None:
    merged = recut(graph("他/PN/1:Agt|2:Agt 跑/VV/:Root 开/VV/1:eSucc"), ["他", "跑开"])
    assert merged == Sentence(["他", "跑开"], graph=[Edge(0, 1, "Agt"), Edge(1, None, "Root")])


def test_recut_carries_frames_and_cuts_no_argument() -> None:
    sentence = Sentence(["大", "小", "不", "同"], frames=[Frame(3, [Span(0, 2, "A0"), Span(2, 3, "ARGM-ADV")])])
    assert recut(sentence, ["大小", "不同"]) == Sentence(["大小", "不同"], frames=[Frame(1, [Span(0, 1, "A0")])])
    assert recut(sentence, ["大", "小不", "同"]) == sentence


def entities(steps: str, text: str) -> str:
    """Both as `word` or `word/label`."""
    items = [item.partition("/") for item in text.split()]
    spans = [Span(index, index + 1, label) for index, (_, _, label) in enumerate(items) if label]
    sentence = Sentence([word for word, _, _ in items], entities=spans)
    for step in steps.split():
        sentence = CONVERSIONS[step](sentence)
    labels = {span.start: f"/{span.label}" for span in sentence.entities}
    return " ".join(word + labels.get(index, "") for index, word in enumerate(sentence.words))


@pytest.mark.parametrize(
    ("steps", "text", "expected"),
    [
        ("cluener_entities", "看 《围城》/book 的 导演/position", "看 《/O 围城/Work 》/O 的 导演/Title"),
        ("cluener_entities", "东区南街/address 足协杯/organization", "东区南街/Ns|Ni|O 足协杯/Ni|O"),
        ("cmner_entities", "南京/LOC X200/MISC 冬运会/MISC", "南京/Ns X200/Product 冬运会/Product|Work|O"),
        ("cmner_entities names_only", "南京/LOC X200/MISC 冬运会/MISC", "南京/Ns X200/O 冬运会/O"),
        ("resume_entities", "本公司/ORG 董事/TITLE 青山公司/ORG 硕士/EDU", "本公司/O 董事/Title 青山公司/Ni 硕士/O"),
    ],
)
def test_each_corpus_gives_our_entity_types_or_a_choice_of_them(steps: str, text: str, expected: str) -> None:
    assert entities(steps, text) == expected


def test_varied_names_keep_their_labels() -> None:
    varied = "\n".join(entities("varied_names", f"王明/Nh 第{n}次去 青山有限公司/Ni") for n in range(40))
    for kind in ("^.某某/Nh", "^.{2,4}．.{2,4}/Nh", r"^[A-Z][a-z]+ [A-Z][a-z]+/Nh", "青山.+（有限合伙）/Ni$"):
        assert re.search(kind, varied, re.MULTILINE)
    assert CONVERSIONS["varied_people"](Sentence(["下雨"], entities=[])) is None
