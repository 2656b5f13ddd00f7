"""Swaps a sentence's names for kinds that the corpora seldom have. The choice is random, but fixed by the sentence."""

import random
from dataclasses import replace

from ..sentence import Sentence

_SURNAMES = "王李张陈杨赵黄周吴徐孙胡朱高林何郭马罗梁宋郑谢韩唐冯董萧程曹袁邓许傅沈曾彭吕苏卢蒋蔡贾丁魏薛叶潘杜夏汪田"
_SYLLABLES = (
    "阿埃艾安奥巴贝本比波伯布达戴丹德迪蒂多恩法菲费弗福格哈赫霍基加杰卡凯科克库拉莱兰劳勒雷里利琳卢鲁伦罗洛"
    "马麦曼梅蒙米莫姆纳尼诺帕佩皮普奇乔萨塞森施斯索塔泰坦特托瓦维沃西希辛雅伊泽扎"
)
_DOTS = "·．．•‧・."
_GIVEN_NAMES = (
    "Adam Alice Andrew Anna Ben Brian Carlos Chris Claire Daniel David Elena Eric Frank Grace Hans Helen Ian Ivan Jack "
    "James Jane Jason Julia Karen Kevin Laura Linda Lisa Lucas Maria Mark Mary Michael Nancy Nick Olivia Omar Paul "
    "Rachel Richard Robert Ryan Sam Sarah Simon Sophie Steven Susan Thomas Tim Victor William Yuki"
)
_FAMILY_NAMES = (
    "Adams Allen Baker Bell Brown Chen Clark Cohen Collins Cooper Davis Dubois Evans Fischer Garcia Gupta Hall Harris "
    "Hill Ivanov Jones Kelly Khan Kim Lee Lewis Lopez Martin Meyer Miller Moore Morgan Murphy Nelson Novak Parker "
    "Patel Reed Rossi Sato Scott Silva Taylor Turner Walker Wang White Wood Wright Young"
)
_COMPANY_ENDINGS = ("股份有限公司", "有限责任公司", "有限公司")
_LEGAL_FORMS = (
    "合伙企业（有限合伙） 合伙企业(有限合伙) 合伙企业（普通合伙） 中心（有限合伙） 事务所（特殊普通合伙） "
    "（集团）有限公司 (集团)股份有限公司 （上海）有限公司 （中国）有限公司 (深圳)有限公司 专业合作社"
)


def varied_people(sentence: Sentence) -> Sentence | None:
    """Each one-word Nh as an anonymised name or a transliterated one with a dot. Every layer still holds."""
    draw, words = random.Random("".join(sentence.words)), list(sentence.words)
    for start, end, label in sentence.entities or []:
        if label == "Nh" and end == start + 1 and len(words[start]) > 1:
            words[start] = draw.choice((_anonymised, _transliterated))(draw)
    return replace(sentence, words=words) if words != sentence.words else None


def varied_names(sentence: Sentence) -> Sentence | None:
    """People in Latin letters too, and companies in other legal forms. Only the entities still hold."""
    draw, words = random.Random("".join(sentence.words)), list(sentence.words)
    for start, end, label in sentence.entities or []:
        if label == "Nh" and end == start + 1 and len(words[start]) > 1:
            words[start] = draw.choice((_anonymised, _transliterated, _latin, _latin))(draw)
        elif label == "Ni" and (ending := next(filter(words[end - 1].endswith, _COMPANY_ENDINGS), None)):
            words[end - 1] = words[end - 1].removesuffix(ending) + draw.choice(_LEGAL_FORMS.split())
    return Sentence(words, entities=sentence.entities) if words != sentence.words else None


def _anonymised(draw: random.Random) -> str:
    return draw.choice(_SURNAMES) + draw.choice(("某", "某某", "某某", "某" + draw.choice("甲乙华明军英平丽强")))


def _transliterated(draw: random.Random) -> str:
    return draw.choice(_DOTS).join("".join(draw.choices(_SYLLABLES, k=draw.randint(2, 4))) for _ in range(2))


def _latin(draw: random.Random) -> str:
    return f"{draw.choice(_GIVEN_NAMES.split())} {draw.choice(_FAMILY_NAMES.split())}"
