"""Documents written out in full, so that the drawing's tests need no model."""

import random

# word/tag/head/relation/semantic edges, with heads counted from 0 and "-" for the root.
SHORT = """
王芳/nh/1/SBV/1:AGT 请/v/-/HED/-:Root 李明/nh/1/DBL/1:DATV,3:AGT,5:AGT 去/v/1/VOB/1:eSUCC 杭州/ns/3/VOB/3:LOC
参加/v/3/COO/3:eSUCC 会议/n/5/VOB/5:CONT 。/wp/1/WP/5:mPUNC
"""
LONG = """
虽然/c/4/ADV/4:mRELA 昨夜/nt/4/ADV/4:TIME 的/u/1/RAD/1:mDEPD 大雪/n/4/SBV/4:EXP 封住/v/21/ADV/21:ePREC
了/u/4/RAD/4:mDEPD 通往/v/9/ATT/9:rEXP 哈尔滨/ns/6/VOB/6:LOC 的/u/6/RAD/6:mDEPD 公路/n/4/VOB/4:PAT
，/wp/4/WP/4:mPUNC 复旦/ni/12/ATT/12:FEAT 大学/n/14/ATT/14:FEAT 的/u/12/RAD/12:mDEPD
王芳/nh/21/SBV/21:AGT,28:AGT,44:AGT 还是/d/21/ADV/21:mDEPD 在/p/21/ADV/18:mRELA 周一/nt/18/ATT/18:TIME
清晨/nt/16/POB/21:TIME 冒着/v/21/ADV/21:dMANN 寒风/n/19/VOB/19:CONT 带领/v/-/HED/-:Root 三/m/23/ATT/23:MEAS
名/q/24/ATT/24:MEAS 学生/n/21/DBL/21:DATV,25:AGT,28:AGT 赶到/v/21/VOB/21:eSUCC 松花江/ns/25/VOB/25:LOC,28:LOC
，/wp/21/WP/25:mPUNC 采集/v/21/COO/25:eSUCC 了/u/28/RAD/28:mDEPD 冰层/n/31/ATT/34:LOC 下/nd/34/ATT/30:mDEPD
的/u/31/RAD/30:mDEPD 四十/m/34/ATT/34:MEAS 份/q/35/ATT/35:MEAS 水样/n/28/VOB/28:PAT,52:PAT 和/c/37/LAD/37:mRELA
泥沙/n/35/COO/35:eCOO,28:PAT ，/wp/28/WP/28:mPUNC 并/c/44/ADV/44:mRELA 于/p/44/ADV/42:mRELA 当天/nt/42/ATT/42:TIME
傍晚/nt/40/POB/44:TIME 正式/d/44/ADV/44:MANN 委托/v/21/COO/21:eSUCC 当地/nl/48/ATT/48:LOC 一/m/47/ATT/47:MEAS
家/q/48/ATT/48:MEAS 公司/n/44/DBL/44:DATV,52:AGT 把/p/52/ADV/50:mRELA 它们/r/49/POB/52:PAT 尽快/d/52/ADV/52:MANN
送往/v/44/VOB/44:eSUCC 设在/v/58/ATT/58:rEXP 上海/ns/55/ATT/55:FEAT 郊区/nl/53/VOB/53:LOC 的/u/53/RAD/53:mDEPD
中心/n/58/ATT/58:FEAT 实验室/n/52/VOB/52:LOC 。/wp/21/WP/52:mPUNC
"""


def plain_document(texts):
    """One sentence of the given words, with nothing but their offsets."""
    words, start = [], 0
    for text in texts:
        words.append({"text": text, "start": start, "end": start + len(text)})
        start += len(text)
    return {"text": "".join(texts), "sentences": [{"start": 0, "end": start, "words": words}]}


def span(words, label, first, end):
    text = "".join(word["text"] for word in words[first:end])
    start = words[first]["start"]
    return {"label": label, "text": text, "start": start, "end": start + len(text), "words": [first, end]}


def parse_head(head):
    return None if head == "-" else int(head)


def full_document(table, entities, frames):
    rows = [item.split("/") for item in table.split()]
    document = plain_document([row[0] for row in rows])
    sentence = document["sentences"][0]
    words = sentence["words"]
    sentence["edges"] = []
    for index, (_, tag, head, relation, edges) in enumerate(rows):
        words[index] |= {"pos": tag, "head": parse_head(head), "deprel": relation}
        for source, label in (edge.split(":") for edge in edges.split(",")):
            sentence["edges"].append({"dependent": index, "head": parse_head(source), "label": label})
    sentence["entities"] = [span(words, *entity) for entity in entities]
    sentence["frames"] = [
        {"predicate": predicate, "arguments": [span(words, *argument) for argument in arguments]}
        for predicate, arguments in frames.items()
    ]
    return document


def short_document():
    frames = {1: [("A0", 0, 1), ("A1", 2, 3), ("A2", 3, 7)], 5: [("A0", 2, 3), ("A1", 6, 7)]}
    return full_document(SHORT, [("Nh", 0, 1), ("Nh", 2, 3), ("Ns", 4, 5)], frames)


def long_document():
    """Sixty words, with long arcs, crossing edges and words that have several heads."""
    entities = [("Ns", 7, 8), ("Ni", 11, 13), ("Nh", 14, 15), ("Ns", 26, 27), ("Ns", 54, 55)]
    frames = {
        4: [("ARGM-DIS", 0, 1), ("A0", 1, 4), ("A1", 6, 10)],
        21: [("A0", 11, 15), ("ARGM-ADV", 15, 16), ("ARGM-TMP", 16, 19), ("ARGM-MNR", 19, 21), ("A1", 22, 25)],
        28: [("A0", 11, 15), ("A1", 30, 38)],
        44: [("A0", 11, 15), ("ARGM-TMP", 40, 43), ("ARGM-MNR", 43, 44), ("A1", 45, 49), ("A2", 49, 59)],
        52: [("A0", 45, 49), ("A1", 50, 51), ("ARGM-ADV", 51, 52), ("A2", 53, 59)],
    }
    return full_document(LONG, entities, frames)


def tangled_document():
    """Harder than any real parse: narrow words, wide labels and random edges."""
    generator = random.Random(0)
    document = plain_document(["字"] * 60)
    document["sentences"][0]["edges"] = [
        {"dependent": 0, "head": None, "label": "a-very-wide-root"},
        *(
            {"dependent": dependent, "head": head, "label": "W" * generator.randint(1, 12)}
            for dependent in range(1, 60)
            for head in generator.sample([word for word in range(60) if word != dependent], 2)
        ),
    ]
    return document
