"""A model's vocabulary. Aliases make traditional script and variant punctuation read as the tokens it knows best."""

from collections.abc import Iterable

from opencc import OpenCC

from .network import Vocabulary

_SPECIAL = ["[CLS]", "[SEP]", "[UNK]"]
_VARIANTS = {
    "「": "“﹁",
    "」": "”﹂",
    "『": "‘",
    "』": "’",
    "─": "—―–",
    "⋯": "…",
    "·": "•‧・",
    "〇": "○",
    ":": "∶︰",
    "你": "妳",
    "它": "牠",
}


def _aliases(tokens: Iterable[str]) -> dict[str, str]:
    """One character to one. 著, which is 着 only in some traditional text, is left for the model to tell apart."""
    characters = [chr(code) for code in range(0x3400, 0xA000)]
    simplified = OpenCC("t2s").convert("\n".join(characters)).split("\n")
    aliases = {old: new for old, new in zip(characters, simplified, strict=True) if old != new}
    aliases |= {variant: token for token, variants in _VARIANTS.items() for variant in variants}
    aliases |= {"..": "⋯", "...": "⋯", "。。": "⋯"}
    known = set(tokens)
    return {alias: token for alias, token in aliases.items() if token in known and token not in aliases}


def whole_vocabulary(tokens: list[str]) -> Vocabulary:
    return Vocabulary(tokens=tokens, aliases=_aliases(tokens))


def character_vocabulary(tokens: Iterable[str]) -> Vocabulary:
    """Only single characters that are no alias: a number or foreign word is known by its first and by its shape."""
    characters = [token for token in dict.fromkeys(tokens) if len(token) == 1]
    aliases = _aliases(characters)
    return Vocabulary(tokens=[*_SPECIAL, *(c for c in characters if c not in aliases)], aliases=aliases)
