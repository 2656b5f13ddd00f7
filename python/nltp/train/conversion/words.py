"""What corpora of other word standards say about ours."""

from dataclasses import replace

from ..sentence import Sentence


def coarser_words(sentence: Sentence) -> Sentence:
    """For a corpus that keeps terms whole: its cuts are ours, but a word of over two characters may have more."""
    return replace(sentence, open_words=[len(word) > 2 for word in sentence.words])
