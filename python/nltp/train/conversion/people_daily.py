"""From the People's Daily corpus's conventions to the `ltp` scheme's words, tags and entities."""

from itertools import accumulate

from ..sentence import UNSURE, Sentence, Span

_DOUBLE_SURNAMES = {"欧阳", "司马", "诸葛", "上官"}
_TAG_863 = {
    **{"Ng": "n", "vn": "v", "vd": "v", "Vg": "v", "an": "a", "ad": "a", "Ag": "a", "Dg": "d", "Bg": "b"},
    **{"Mg": "m", "Rg": "r", "y": "u", "Yg": "u", "l": "i", "nr": "nh", "nt": "ni", "t": "nt", "Tg": "nt"},
    **{"f": "nd", "s": "nl", "nx": "ws", "w": "wp"},
}
# Abbreviations (中, 美) and other proper names (人民日报) are often entities in other corpora.
_ENTITY_OF_TAG = {"nr": "Nh", "ns": "Ns", "nt": "Ni", "j": UNSURE, "nz": UNSURE}


def ltp_words(sentence: Sentence) -> Sentence | None:
    """Joins each surname to its given name, maps the tags to the 863 set, and reads entities from tags and brackets."""
    if sentence.tags is None:
        return None
    words: list[str] = []
    tags: list[str] = []
    starts_word = []
    follows_surname = False
    for word, tag in zip(sentence.words, sentence.tags, strict=True):
        is_given_name = follows_surname and tag == "nr" and len(word) <= 2
        if is_given_name:
            words[-1] += word
        else:
            words.append(word)
            tags.append(tag)
        starts_word.append(not is_given_name)
        follows_surname = not is_given_name and tag == "nr" and (len(word) == 1 or word in _DOUBLE_SURNAMES)

    new_index = list(accumulate(starts_word, initial=0))
    entities = [
        Span(new_index[start], new_index[end], _ENTITY_OF_TAG[tag])
        for start, end, tag in sentence.entities or []
        if tag in _ENTITY_OF_TAG
    ]
    covered = {index for start, end, _ in entities for index in range(start, end)}
    entities += [
        Span(index, index + 1, _ENTITY_OF_TAG[tag])
        for index, tag in enumerate(tags)
        if tag in _ENTITY_OF_TAG and index not in covered
    ]
    return Sentence(words, [_TAG_863.get(tag, tag) for tag in tags], entities=sorted(entities))
