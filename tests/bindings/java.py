"""The jar, through JPype."""

import faulthandler
import functools
import os

import jpype

from .. import builds
from . import Refusal

ENCODING = "utf-16-le"

# The JVM raises and handles segmentation faults of its own, which Python would report as fatal.
faulthandler.disable()
os.environ["JAVA_HOME"] = str(builds.jdk())  # where JPype looks first
jpype.startJVM("-Xrs", builds.NATIVE_ACCESS, classpath=[str(builds.jar())], convertStrings=True, interrupt=False)
_nltp, _java = jpype.JPackage("io").nltp, jpype.JPackage("java")
_KINDS = {
    "IllegalArgumentException": "InvalidInput",
    "FileNotFoundException": "NotFound",
    "IOException": "Io",
    "ModelException": "InvalidModel",
    "NltpException": "Runtime",
}


def _refusing(call):
    @functools.wraps(call)
    def wrapped(*arguments):
        try:
            return call(*arguments)
        except _java.lang.RuntimeException as error:
            cause = error.getCause() if isinstance(error, _java.io.UncheckedIOException) else error
            raise Refusal(_KINDS[cause.getClass().getSimpleName()], error.getMessage()) from None

    return wrapped


def _list(items):
    return _java.util.ArrayList([item if isinstance(item, str) else _list(item) for item in items])


def _dated(texts, nows):
    times = [
        (_java.time.LocalDateTime if "T" in now else _java.time.LocalDate).parse(now) if now else None for now in nows
    ]
    return _java.util.ArrayList([_nltp.Dated(text, time) for text, time in zip(texts, times, strict=True)])


def _tasks(names):
    return [] if names is None else [_nltp.Task.valueOf(name.upper()) for name in ["seg", *names]]


def _plain(value):
    """Records as dicts with the JSON's keys."""
    if isinstance(value, _java.util.List):
        return [_plain(item) for item in value]
    if isinstance(value, _nltp.Document):
        formats = [value.toJson(), value.toConllu(), value.toHtml(), value.toTable()]
        return {"text": value.text(), "sentences": _plain(value.sentences()), "formats": formats}
    if isinstance(value, _java.math.BigDecimal):
        return float(value.doubleValue())
    if not isinstance(value, _java.lang.Record):
        return value
    fields = {name: _plain(getattr(value, name)()) for name in _components(type(value))}
    if "startWord" in fields:
        fields["words"] = [fields.pop("startWord"), fields.pop("endWord")]
    fields |= {name: part for name, part in fields.pop("reading", {}).items() if name != "approximate" or part}
    if fields.get("head") == _nltp.Word.NO_HEAD:
        fields["head"] = None
    return fields


@functools.cache
def _components(record):
    return [component.getName() for component in record.class_.getRecordComponents()]


def sentences(text, max_length, hard_wrapped):
    return _plain(_nltp.LTP.sentences(text, max_length or 0, hard_wrapped))


class Model:
    @_refusing
    def __init__(self, model, scheme, device, threads):
        options = _nltp.Options().withModel(model).withScheme(scheme).withDevice(device).withThreads(threads or 0)
        self._ltp = _nltp.LTP(options.withLibtorch(builds.TORCH))

    def describe(self):
        ltp = self._ltp
        return [ltp.scheme(), ltp.device(), ltp.threads(), [task.name().lower() for task in ltp.tasks()]]

    def analyze(self, text):
        return _plain(self._ltp.analyze(text))

    @_refusing
    def analyze_batch(self, texts, tasks, split):
        return _plain(self._ltp.analyze(_list(texts), _nltp.Request.of(*_tasks(tasks)).withSplit(split)))

    @_refusing
    def analyze_words(self, sentences, tasks):
        return _plain(self._ltp.analyzeWords(_list(sentences), *_tasks(tasks)))

    def analyze_dated(self, texts, nows):
        return _plain(self._ltp.analyzeDated(_dated(texts, nows), _nltp.Request.of()))

    def stream_dated(self, texts, nows):
        documents = self._ltp.streamDated(_dated(texts, nows).stream(), _nltp.Request.of())
        return [document.toJson() for document in documents.toList()]

    def stream(self, texts):
        return [document.toJson() for document in self._ltp.stream(_list(texts).stream()).toList()]

    def cut(self, text):
        return _plain(self._ltp.cut(text))

    @_refusing
    def stages(self, batch, finisher):
        seg = self._ltp.seg if isinstance(batch[0], str) else self._ltp.segWords
        with seg(_list(batch)) as hidden:
            later = {task: _plain(getattr(finisher._ltp, task)(hidden)) for task in ["pos", "ner", "dep", "sdp", "srl"]}
            return {"seg": _plain(hidden.words()), **later}

    @_refusing
    def add_words(self, words, pos, entity, effect):
        self._ltp.addWords([_nltp.Entry(word, pos, entity, _nltp.Effect.valueOf(effect.upper())) for word in words])

    @_refusing
    def init_dict(self, path):
        self._ltp.initDict(_java.nio.file.Path.of(path))

    def remove_word(self, word):
        return self._ltp.removeWord(word)
