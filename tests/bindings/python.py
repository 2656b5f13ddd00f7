"""The Python package, which the other languages must match."""

import functools

import nltp

from . import Refusal

ENCODING = "utf-32-le"  # whose units the offsets count
_KINDS = {
    nltp.ModelError: "InvalidModel",
    ValueError: "InvalidInput",
    FileNotFoundError: "NotFound",
    OSError: "Io",
    RuntimeError: "Runtime",
}


def _refusing(call):
    @functools.wraps(call)
    def wrapped(*arguments):
        try:
            return call(*arguments)
        except tuple(_KINDS) as error:
            raise Refusal(_KINDS[type(error)], str(error)) from None

    return wrapped


def _plain(document):
    formats = [document.to_json(), document.to_conllu(), document.to_html(), document.to_table()]
    return {**document.to_dict(), "formats": formats}


def sentences(text, max_length, hard_wrapped):
    spans = nltp.sentences(text, max_length=max_length, hard_wrapped=hard_wrapped)
    return [{"start": span.start, "end": span.end} for span in spans]


class Model:
    @_refusing
    def __init__(self, model, scheme, device, threads):
        self._ltp = nltp.LTP(model, scheme=scheme, device=device, threads=threads)

    def describe(self):
        return [self._ltp.scheme, self._ltp.device, self._ltp.threads, self._ltp.tasks]

    def analyze(self, text):
        return _plain(self._ltp.analyze(text))

    @_refusing
    def analyze_batch(self, texts, tasks, split):
        return list(map(_plain, self._ltp.analyze(texts, tasks, split=split)))

    @_refusing
    def analyze_words(self, sentences, tasks):
        return list(map(_plain, self._ltp.analyze_words(sentences, tasks)))

    @_refusing
    def analyze_dated(self, texts, nows):
        return list(map(_plain, self._ltp.analyze(texts, now=nows)))

    def stream_dated(self, texts, nows):
        return [document.to_json() for document in self._ltp.stream(texts, now=nows)]

    def stream(self, texts):
        return [document.to_json() for document in self._ltp.stream(texts)]

    def cut(self, text):
        return self._ltp.cut(text)

    @_refusing
    def stages(self, batch, finisher):
        """`finisher` runs the later stages. Python's have LTP's shapes; other languages' have the JSON's."""
        words, hidden = self._ltp.seg(batch, is_preseged=not isinstance(batch[0], str))
        return {"seg": words, "pos": finisher._ltp.pos(hidden)}

    @_refusing
    def add_words(self, words, pos, entity, effect):
        if effect in ("prefer", "force"):
            return self._ltp.add_words(words, pos=pos, entity=entity, force=effect == "force")
        for word in words:
            self._ltp.add_split(word.split()) if effect == "split" else self._ltp.forbid_word(word)

    @_refusing
    def init_dict(self, path):
        self._ltp.init_dict(path)

    def remove_word(self, word):
        return self._ltp.remove_word(word)
