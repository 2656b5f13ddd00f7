"""Names an adjunct (ARGM-*) from its words alone, by rule."""

import re

from .lexicon import word_set

CONNECTIVES = word_set(
    "但 但是 可是 不过 然而 而 而且 并且 所以 因此 因而 于是 然后 虽然 尽管 不但 不仅 以及 还有 另外 此外 否则 "
    "首先 其次 总之 不然 那 或 或者 和 既 如果 因为 不管 同时 接着 甚至"
)
_TIME = (
    "现在|目前|如今|当时|当前|最近|以前|以后|之前|之后|后来|随后|最后|最终|将来|未来|过去|从前|从此|今后|刚才|平时|"
    "时候|时间|期间|小时|分钟|[点秒]钟|世纪|年代|星期|周末|[上中下]午|[早晚]上|早晨|一会儿|好久|很久|[上下本每]周"
)
# The first pattern that is found decides.
_PATTERNS = [
    (label, re.compile(pattern))
    for label, pattern in (
        ("CND", "^(如果|要是|假如|若|只要|只有|除非|不管|无论|一旦|万一).|.的话$|(情况|条件)下$"),
        ("PRP", "^(因为|由于|为了|以免|以便|既然|因).|^为(什么|何)$"),
        ("ADV", "^(虽然|尽管|即使|除|比|相比|相对|像)|[来而][说言]$|^(然后|先后)$"),
        ("TPC", "^(关于|对于|至于)."),
        ("BNF", "^[为给替]."),
        ("MNR", "^(用|以(?![前后])|通过|按|根据|依|靠|凭|拿).|.地$(?<!在.地)|^(怎么样?|怎样|如何|这样|那样)$"),
        ("DIR", "^[向往朝对]."),
        ("TMP", f"^(?:当|直到)..|({_TIME})(里|中|内|.)?$|.[年月天日时后前号岁节晚夜]$|[年月天]来$"),
        ("DIR", "^(从(?!不|未|来|小)|到(?!底|处)|自(?!己|我|然|动|行))."),
        ("LOC", "^在(?!一起).|.[里中内外上]$(?<!马上)|^[这那哪]儿$"),
        ("EXT", "(?<!第)[一两二三四五六七八九十几多][次遍趟倍]$"),
        ("MNR", "^(努力|认真|主动|好好|快速|热烈|充分|共同|互相|相互)$"),
    )
]


def adjunct_label(words: list[str]) -> str:
    text = "".join(words)
    if text in CONNECTIVES:
        return "ARGM-DIS"
    return "ARGM-" + next((label for label, pattern in _PATTERNS if pattern.search(text)), "ADV")
