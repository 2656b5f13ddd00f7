"""The drawing code and both pages that use it, in headless Chromium."""

# ruff: noqa: F811

import json
import struct
from xml.etree import ElementTree

import pytest
from browsing import FIND_COLLISIONS, PHONE, browser, driver, expect, export, label, server, tagged, to_html, visit  # noqa: F401
from drawing_documents import long_document, plain_document, short_document, span, tangled_document
from nltp import Document, _native

MARKUP = "</script><script>window.ran=1</script><img src=x onerror=window.ran=1><!--"


@pytest.mark.parametrize("make", [long_document, tangled_document])
def test_nothing_collides_on_sixty_words(visit, make):
    page = visit(to_html(make()))
    expect(page.locator(".nltp-word")).to_have_count(60)
    expect(page.locator(".nltp-sdp .nltp-arc")).to_have_count(len(make()["sentences"][0]["edges"]))
    assert page.locator(".nltp-drawing").evaluate(FIND_COLLISIONS) == []


def test_layers_switch_off_and_on(visit):
    page = visit(to_html(short_document()))
    for layer in ("pos", "ner", "dep", "sdp", "srl"):
        expect(page.locator(f"g.nltp-{layer}")).to_have_count(1)
        page.click(f"button.nltp-{layer}")
        expect(page.locator(f"g.nltp-{layer}")).to_have_count(0)
    expect(page.locator(".nltp-word")).to_have_count(8)
    page.click("button.nltp-dep")
    expect(page.locator(".nltp-arc")).to_have_count(8)


def test_absent_tasks_have_no_switch(visit):
    page = visit(to_html(tagged("n", "v")))
    expect(page.locator(".nltp-switch:visible")).to_have_text(["词性 Tags"])


def test_hovering_a_word_lights_its_arcs(visit):
    page = visit(to_html(short_document()))
    page.hover('[data-word="2"]')
    expect(page.locator(".nltp-arc.nltp-lit")).to_have_text(["DBL", "DATV", "AGT", "AGT"])
    page.mouse.move(0, 0)
    expect(page.locator(".nltp-lit")).to_have_count(0)


def test_a_phone_taps_and_scrolls_only_the_drawing_sideways(visit):
    page = visit(to_html(long_document()), **PHONE)
    page.tap('[data-word="0"]')
    expect(page.locator(".nltp-arc.nltp-lit")).to_have_text(["ADV", "mRELA"])
    label(page, "pos", "c").tap()
    expect(page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_labels_explain_themselves(visit):
    page = visit(to_html(long_document()))
    for layer, name, meaning in [("dep", "SBV", "主谓关系subject"), ("sdp", "rEXP", "experiencer; reversed")]:
        label(page, layer, name).hover()
        expect(page.get_by_role("tooltip")).to_contain_text(meaning)


@pytest.mark.parametrize(
    ("tags", "meanings"),
    [
        (("nt", "wp"), ["time noun"]),
        (("nt", "w"), ["organisation's name"]),
        (("nt", "v"), ["time noun", "organisation's name"]),
        (("constructor",), ["a label of this model's own"]),
    ],
)
def test_the_other_tags_decide_what_a_tag_means(visit, tags, meanings):
    page = visit(to_html(tagged(*tags)))
    label(page, "pos", tags[0]).hover()
    expect(page.locator(".nltp-tip .nltp-english")).to_have_text(meanings)


def test_offsets_count_code_points_and_may_fall_inside_a_word(visit):
    document = plain_document(["𠮷", "𠮷野家", "。", "😀"])
    sentence = document["sentences"][0]
    del sentence["words"][-1]
    sentence["end"] = 5
    sentence["entities"] = [span(sentence["words"], "Nh", 1, 2) | {"text": "𠮷野", "end": 3}]
    page = visit(to_html(document))
    expect(page.locator(".nltp-text")).to_have_text("𠮷𠮷野家。")
    mark_end = page.locator(".nltp-mark").evaluate("(mark) => mark.getBBox().x + mark.getBBox().width")
    text_end = page.locator('[data-word="1"] text').evaluate("(text) => text.getStartPositionOfChar(3).x")
    assert mark_end == pytest.approx(text_end, abs=1)


def test_markup_is_shown_as_text(visit):
    document = plain_document([MARKUP])
    document["sentences"][0]["words"][0]["pos"] = MARKUP
    page = visit(to_html(document))
    page.hover(".nltp-label")
    expect(page.locator(".nltp-text, .nltp-word, .nltp-label, .nltp-tip b")).to_have_text([MARKUP] * 4)
    assert page.evaluate("window.ran") is None
    assert MARKUP in ElementTree.fromstring(export(page, "SVG")).itertext()


def test_exports_stand_alone(visit):
    page = visit(to_html(long_document()), color_scheme="dark")
    picture = ElementTree.fromstring(export(page, "SVG"))
    assert {"哈尔滨", "SBV", "ARGM-TMP"} <= set(picture.itertext())
    assert picture[0].get("fill") == "rgb(26, 30, 38)"
    assert all(text.get("fill").startswith("rgb(") for text in picture.iterfind(".//{*}text"))
    png = export(page, "PNG")
    assert png.startswith(b"\x89PNG")
    assert struct.unpack(">II", png[16:24]) == (2 * int(picture.get("width")), 2 * int(picture.get("height")))


def test_thousands_of_sentences_are_drawn_only_near_the_screen(visit):
    writer = _native.Writer("html", False)
    content = writer.write([Document(json.dumps(short_document()))] * 3000, [(1, [])] * 3000) + writer.finish()
    page = visit(content.decode())
    cards = page.locator(".nltp-card")
    expect(cards.first.locator("svg")).to_be_visible()
    count = cards.count()
    assert count < 3000
    cards.last.scroll_into_view_if_needed()
    expect(cards.nth(count)).to_be_attached()
    expect(cards.first.locator("svg")).to_have_count(0)
    assert 0 < page.locator("svg").count() < 20


def test_an_empty_document_says_so(visit):
    expect(visit(to_html({"text": "", "sentences": []})).get_by_text("No sentences")).to_be_visible()


def test_copies_in_a_notebook_leave_each_other_and_the_page_alone(visit):
    host = "<!doctype html><button id=host>run</button>"
    snapshot = """() => [Object.keys(window), ...[document.documentElement, document.body, host].map((node) => {
      const { margin, color, background, font, colorScheme } = getComputedStyle(node);
      return [margin, color, background, font, colorScheme];
    })]"""
    page = visit(host + f"<div>{to_html(short_document())}</div>" * 2)
    assert page.evaluate(snapshot) == visit(host).evaluate(snapshot)
    page.bring_to_front()
    expect(page.locator("g.nltp-dep")).to_have_count(2)
    page.locator("button.nltp-dep").first.click()
    expect(page.locator("g.nltp-dep")).to_have_count(1)


def test_the_server_page_draws_the_answer_and_exports_it(visit, server, ltp):
    page = visit(server=server)
    page.get_by_role("button", name="兼语句").click()
    expect(page.locator(".nltp-word")).to_have_text(ltp.cut(short_document()["text"]), timeout=60_000)
    assert export(page, "PNG").startswith(b"\x89PNG")  # which the page's security policy must allow
    page.fill("#text", MARKUP)
    page.click("#submit")
    expect(page.locator(".nltp-text").first).to_contain_text("</script><script>", timeout=60_000)
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda route: route.fulfill(status=413, json={"detail": MARKUP}), MARKUP),
        (lambda route: route.fulfill(status=502, body="Bad gateway"), "HTTP 502"),
        (lambda route: route.abort(), "cannot be reached"),
    ],
    ids=["detail", "not-json", "no-answer"],
)
def test_the_server_page_shows_an_error_and_recovers(visit, server, answer, message):
    page = visit(server=server)
    page.route(server + "analyze", answer, times=1)
    page.fill("#text", "你好")
    page.click("#submit")
    expect(page.get_by_role("alert")).to_contain_text(message)
    page.press("#text", "Control+Enter")
    expect(page.locator(".nltp-drawing")).to_be_visible(timeout=60_000)
    expect(page.locator("#error")).to_be_hidden()
