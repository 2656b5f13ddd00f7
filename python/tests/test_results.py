"""Documents and their parts as Python objects."""

import copy
import json
import pickle
import subprocess
import sys

import pytest
from drawing_documents import long_document, plain_document, short_document
from nltp import Document

# Written by nltp 0.1.0.
RELEASED_PICKLE = (
    b'\x80\x05\x95\xaf\x00\x00\x00\x00\x00\x00\x00\x8c\x04nltp\x94\x8c\x08Document\x94\x93\x94\x8c\x93{"text":"\xe4\xbd\xa0'
    b'\xe6\x9d\xa5","sentences":[{"start":0,"end":2,"words":'
    b'[{"text":"\xe4\xbd\xa0","start":0,"end":1,"pos":"r"},{'
    b'"text":"\xe6\x9d\xa5","start":1,"end":2,"pos":"v"}]}]}'
    b"\x94\x85\x94\x81\x94."
)


@pytest.fixture
def document():
    return Document(json.dumps(long_document()))


def parts(document):
    (sentence,) = document.sentences
    arguments = [argument for frame in sentence.frames for argument in frame.arguments]
    return [sentence, *document.words, *document.entities, *sentence.frames, *arguments, *sentence.edges]


@pytest.mark.parametrize("change", [list.pop, lambda items: items.reverse(), lambda items: items.__setitem__(0, None)])
def test_changing_a_list_changes_no_other(document, change):
    (sentence,) = document.sentences
    for owner, name in [(document, "words"), (document, "entities"), (sentence, "words"), (sentence, "edges")]:
        expected = list(getattr(owner, name))
        held = getattr(owner, name)
        change(getattr(owner, name))
        assert getattr(owner, name) == held == expected


def test_indexing_in_a_loop_copies_nothing(document):
    assert document.text is document.text and document.sentences[0].text is document.sentences[0].text
    for word in document.words:
        first, second = id(document.words), id(document.words)
        assert first == second and document.words[word] is word


def test_children_and_subtrees_follow_the_heads(document):
    def governs(head, word):
        return word is not None and (word == head or governs(head, word.head))

    for head in document.words:
        assert head.children == [word for word in document.words if word.head == head]
        assert head.subtree == [word for word in document.words if governs(head, word)]


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy, lambda item: pickle.loads(pickle.dumps(item))])
def test_every_part_pickles(document, copied):
    for part in parts(document):
        twin = copied(part)
        assert (twin, hash(twin), repr(twin)) == (part, hash(part), repr(part))
    assert copied(document.entities)[1].words[1].head.text == "王芳"
    assert type(copied(document.words)) is list


def test_a_pickle_holds_the_document_once_even_after_it_is_dropped():
    document = Document(json.dumps(long_document()))
    assert pickle.dumps([parts(document), document]).count(b'"sentences"') == 1
    words = document.words
    del document
    assert pickle.dumps(words).count(b'"sentences"') == 1


def test_parts_of_different_texts_differ():
    first, second = (Document(json.dumps(plain_document(["好", last]))).words[0] for last in "吗啊")
    assert first != second


def test_a_released_pickle_opens():
    assert [(word.text, word.pos) for word in pickle.loads(RELEASED_PICKLE).words] == [("你", "r"), ("来", "v")]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["words", 0, "head"], 99, "word 0: its head is word 99, but there are 8 words"),
        (["words", 1, "head"], 0, "cycle"),
        (["words", 2, "end"], 0, "word 2: it ends before it starts"),
        (["words"], [], "no words"),
        (["start"], 15, "ends before it starts"),
        (["end"], 99, "outside the text"),
        (["entities", 0, "words"], [7, 9], "no range of the 8 words"),
        (["frames", 0, "predicate"], 8, "a predicate is word 8"),
        (["frames", 0, "arguments", 0, "words"], [1, 1], "no range"),
        (["edges", 0, "head"], 8, "an edge's head"),
        (["edges", 0, "dependent"], 8, "an edge's dependent"),
    ],
)
def test_an_index_that_names_nothing_is_refused(path, value, message):
    document = short_document()
    holder = document["sentences"][0]
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = value
    with pytest.raises(ValueError, match=message):
        Document(json.dumps(document))


def test_daemon_threads_inside_a_call_let_the_process_end_quietly():
    # The object's finaliser keeps the interpreter in its shutdown for longer than the threads' polling interval.
    program = """if True:
        import threading, time, nltp

        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.3)

        ltp, time.slow = nltp.LTP(threads=1), Slow()
        for count in (1, 100_000):
            texts = ["他叫汤姆去拿外衣。"] * count
            threading.Thread(target=list, args=[map(ltp.analyze, [texts] * 100_000)], daemon=True).start()
        time.sleep(0.5)
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
