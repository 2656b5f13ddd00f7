"""What holds for every document, whatever the model."""

import graphlib
import unicodedata
from itertools import pairwise

SAMPLES = [
    "他叫汤姆去拿外衣。",
    "好。",
    "上海的研究人员昨天宣布，他们在长江口发现了一种新的鱼类，并且已经把标本送到了北京。",
    "這家餐廳的牛肉麵很有名，我們下個星期再來吃吧！",
    "新版本v2.3.1修复了Wi-Fi断线的问题，详情见https://example.org/notes?id=7。",
    "因为下雨，比赛推迟到明天下午三点，观众可以凭票入场，也可以要求退款，组委会对此表示歉意。",
    "你吃饭了吗",
    "王老师把一本很厚的词典送给了班里成绩最好的学生。",
]


def visible(text):
    return "".join(c for c in text if not c.isspace() and unicodedata.category(c) not in ("Cc", "Cf"))


def assert_rooted_and_acyclic(arcs, size):
    heads = {}
    for dependent, head in arcs:
        heads.setdefault(dependent, []).append(head)
    assert sorted(heads) == list(range(size))
    assert [head for _, head in arcs].count(None) == 1
    assert len(set(arcs)) == len(arcs)
    graphlib.TopologicalSorter(heads).prepare()


def assert_projective(arcs):
    ends = [sorted((dependent, -1 if head is None else head)) for dependent, head in arcs]
    enclosing = []
    for start, end in sorted(ends, key=lambda arc: (arc[0], -arc[1])):
        while enclosing and enclosing[-1] <= start:
            enclosing.pop()
        assert not enclosing or end <= enclosing[-1]
        enclosing.append(end)


def assert_well_formed(text, document):
    result = document.to_dict()
    words = [word for sentence in result["sentences"] for word in sentence["words"]]
    assert result["text"] == text
    assert visible("".join(word["text"] for word in words)) == visible(text)
    assert all(a["end"] <= b["start"] for a, b in pairwise(words))
    assert all(visible(word["text"]) and word["text"] == word["text"].strip() for word in words)
    for sentence in result["sentences"]:
        words = sentence["words"]
        arguments = [argument for frame in sentence["frames"] for argument in frame["arguments"]]
        for part in words + sentence["entities"] + arguments:
            assert text[part["start"] : part["end"]] == part["text"]
        for span in sentence["entities"] + arguments:
            first, last = words[span["words"][0]], words[span["words"][1] - 1]
            assert first["start"] <= span["start"] < first["end"] and last["start"] < span["end"] <= last["end"]
        assert all(a["end"] <= b["start"] for a, b in pairwise(sentence["entities"]))
        tree = [(index, word["head"]) for index, word in enumerate(words)]
        assert_rooted_and_acyclic(tree, len(words))
        assert_projective(tree)
        assert all((word["head"] is None) == (word["deprel"] == "HED") for word in words)
        assert_rooted_and_acyclic([(edge["dependent"], edge["head"]) for edge in sentence["edges"]], len(words))
        assert all((edge["head"] is None) == (edge["label"] == "Root") for edge in sentence["edges"])
        for frame in sentence["frames"]:
            used = [frame["predicate"], *(i for argument in frame["arguments"] for i in range(*argument["words"]))]
            assert len(used) == len(set(used)) > 1
