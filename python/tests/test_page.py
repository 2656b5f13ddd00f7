"""The page as people use it: by keyboard, on a phone, on paper, with long text and with a slow server."""

# ruff: noqa: F811

import json
import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from browsing import FIND_COLLISIONS, PHONE, browser, driver, expect, export, label, server, tagged, to_html, visit  # noqa: F401
from drawing_documents import long_document, plain_document, short_document, span
from nltp import Document, _native
from nltp.command import main
from serving import serving

OVERFLOW = "(figure) => figure.scrollWidth - figure.clientWidth"


def page_of(document, copies):
    writer = _native.Writer("html", False)
    return (writer.write([Document(json.dumps(document))] * copies, [(1, [])] * copies) + writer.finish()).decode()


def test_the_keyboard_reaches_every_label_and_its_explanation(visit):
    page = visit(to_html(short_document()))
    expect(page.locator(".nltp-drawing")).to_be_visible()
    page.get_by_role("button", name="PNG").press("Tab")
    expect(page.get_by_role("tooltip")).to_contain_text("subject")
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()
    page.evaluate("document.addEventListener('focusin', ({ target }) => target.classList.add('reached'))")
    for key in (["End", "Home", *["ArrowRight"] * 10, "ArrowDown"] * 6)[:-1]:
        page.keyboard.press(key)
    expect(page.locator(":is(.nltp-label, .nltp-word):not(.reached)")).to_have_count(0)
    expect(page.get_by_role("tooltip")).to_contain_text("A1")


def test_the_keyboard_scrolls_a_wide_drawing_and_keeps_the_explanation(visit):
    page = visit(to_html(long_document()))
    label(page, "pos", "c").press("End")
    expect(page.locator(":focus")).to_be_in_viewport()
    expect(page.get_by_role("tooltip")).to_contain_text("punctuation")
    expect(page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)


def test_on_a_phone_an_explanation_goes_with_the_next_tap_or_analysis(visit, server):
    page = visit(server=server, **PHONE)
    page.route(server + "analyze", lambda route: route.fulfill(json=short_document()))
    page.get_by_role("button", name="兼语句").tap()
    for leave in (lambda: page.tap("h1"), lambda: page.evaluate("document.forms[0].requestSubmit()")):
        label(page, "pos", "nh").tap()
        expect(page.get_by_role("tooltip")).to_be_visible()
        leave()
        expect(page.get_by_role("tooltip")).to_be_hidden()
        expect(page.locator(".nltp-lit")).to_have_count(0)


def test_paper_gets_every_drawing_in_dark_ink_and_within_its_width(visit):
    page = visit(page_of(tagged("n", "v"), 210), color_scheme="dark")
    expect(page.locator(".nltp-drawing").first).to_be_visible()
    count = "window.printed = document.querySelectorAll('.nltp-paper svg').length"
    page.evaluate(f"addEventListener('beforeprint', () => {count})")
    assert page.pdf().startswith(b"%PDF") and page.evaluate("window.printed") == 210
    expect(page.locator(".nltp-paper svg")).to_have_count(0)

    page = visit(to_html(long_document()), color_scheme="dark", viewport={"width": 700, "height": 1000})
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    words = [word["text"] for word in long_document()["sentences"][0]["words"]]
    expect(page.locator(".nltp-word:visible")).to_have_text(words)
    expect(page.locator(".nltp-word:visible text").first).to_have_css("fill", "rgb(28, 35, 48)")
    assert page.evaluate("document.documentElement.scrollWidth") == 700


def test_fit_and_zoom(visit):
    page = visit(to_html(long_document()))
    figure, drawing = page.locator(".nltp-figure"), page.locator(".nltp-drawing")
    expect(drawing).to_be_visible()
    assert figure.evaluate(OVERFLOW) > 1000
    page.get_by_role("button", name="Fit").click()
    assert figure.evaluate(OVERFLOW) == 0
    fitted = drawing.bounding_box()
    for name, scale in [("Zoom in", 1.25), ("Fit", 1), ("Zoom out", 0.8)]:
        page.get_by_role("button", name=name).click()
        for side in ("width", "height"):
            assert drawing.bounding_box()[side] == pytest.approx(scale * fitted[side], abs=1)
    assert int(ElementTree.fromstring(export(page, "SVG")).get("width")) > 2 * fitted["width"]


def test_a_sentence_of_thousands_of_characters_is_drawn_in_parts_near_the_screen(visit, ltp):
    document = ltp.analyze(long_document()["text"].replace("。", "，") * 50, split=False)
    page = visit(document.to_html())
    first = page.locator(".nltp-card").first
    expect(first.locator(".nltp-drawing")).to_be_visible()
    assert "".join(page.locator(".nltp-text").all_text_contents()) == document.text
    expect(first.locator(".nltp-number")).to_have_text("1.1")
    assert page.locator(".nltp-word").count() < 500 < len(document.words)
    last = page.locator(".nltp-card").last
    last.scroll_into_view_if_needed()
    expect(last.locator(".nltp-word").last).to_have_text("，")
    expect(last.locator(".nltp-dep .nltp-arc")).to_have_count(last.locator(".nltp-word").count())
    expect(last.locator(".nltp-dep")).to_contain_text("←")


def test_parts_lose_no_label_and_nothing_in_them_collides(visit):
    page = visit(to_html(long_document()))
    expect(page.locator(".nltp-drawing")).to_be_visible()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    for layer in ("pos", "ner", "dep", "sdp", "srl"):
        whole, parts = (
            page.locator(f'{place} [data-layer="{layer}"]').all_text_contents()
            for place in (".nltp-figure", ".nltp-paper")
        )
        whole, parts = Counter(whole), Counter(re.findall(r"[A-Za-z][\w-]*", " ".join(parts)))
        assert whole <= parts if layer in ("ner", "srl") else whole == parts  # a span is named in each of its parts
    page.emulate_media(media="print")
    collisions = [part.evaluate(FIND_COLLISIONS) for part in page.locator(".nltp-paper svg").all()]
    assert len(collisions) > 2 and not any(collisions), collisions


def test_switching_a_layer_or_zooming_keeps_the_readers_place(visit):
    page = visit(page_of(long_document(), 30))
    card = page.locator(".nltp-card").nth(12)
    word = card.locator('[data-word="40"]')
    card.scroll_into_view_if_needed()
    word.evaluate("(word) => word.scrollIntoView({ inline: 'center' })")
    card.evaluate("(card) => scrollBy(0, card.getBoundingClientRect().top - 50)")
    for button in ("Syntax", "Graph", "Zoom in", "Syntax"):
        page.get_by_role("button", name=button).click()
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert card.bounding_box()["y"] == pytest.approx(50, abs=8)
        assert word.bounding_box()["x"] == pytest.approx(620, abs=40)


def test_a_running_request_shows_and_can_be_cancelled_or_runs_out_of_time(visit, server):
    page = visit(server=server)
    page.clock.install()
    held = []
    page.route(server + "analyze", lambda route: held.append(route))
    page.fill("#text", "你好")
    for end in (lambda: page.get_by_role("button", name="Cancel").click(), lambda: page.clock.fast_forward(31_000)):
        expect(page.locator("#error")).to_be_hidden()
        page.click("#submit")
        expect(page.get_by_role("status")).to_have_text("正在分析 Analysing")
        end()
        expect(page.locator("#busy")).to_be_hidden()
    expect(page.get_by_role("alert")).to_contain_text(re.compile("没有回答.*did not answer in 30 seconds"))
    for route in held:
        route.abort()


def test_the_box_shows_a_whole_paragraph(visit, server):
    page = visit(server=server)
    assert page.locator("#text").bounding_box()["height"] > 140
    page.fill("#text", long_document()["text"] * 6)
    assert page.locator("#text").evaluate("(box) => box.scrollHeight - box.clientHeight") == 0


def test_errors_are_in_both_languages_and_nt_follows_the_servers_scheme(visit):
    with serving("--scheme", "pku", "--max-body", "100") as (_, server):
        page = visit(server=server)
        page.fill("#text", "长" * 100)
        page.click("#submit")
        expect(page.get_by_role("alert")).to_contain_text(re.compile("文本太长.*over the limit of 100"), timeout=60_000)
        page.route(server + "analyze", lambda route: route.fulfill(json=tagged("nt", "v")))
        page.click("#submit")
        label(page, "pos", "nt").hover()
        expect(page.locator(".nltp-tip .nltp-english")).to_have_text(["organisation's name"])


def test_nt_follows_the_commands_scheme(visit, tmp_path):
    assert main(["--text", "明天", "--tasks", "pos", "-o", str(tmp_path / "page.html")]) == 0
    page = visit((tmp_path / "page.html").read_text("utf-8"))
    label(page, "pos", "nt").hover()
    expect(page.locator(".nltp-tip .nltp-english")).to_have_text(["time noun"])


def test_a_documents_other_sentences_tell_its_scheme(visit):
    document = tagged("nt", "v")
    document["sentences"] += tagged("w")["sentences"]
    words = document["sentences"][1]["words"]
    words[0] |= {"start": 2, "end": 3}
    document["sentences"][1] |= {"start": 2, "end": 3}
    page = visit(to_html(document | {"text": "词词词"}))
    label(page, "pos", "nt").hover()
    expect(page.locator(".nltp-tip .nltp-english")).to_have_text(["organisation's name"])


def test_text_that_xml_forbids_is_saved_as_a_picture(visit):
    page = visit(to_html(plain_document(["好\ufffe", "\uffff\x01𠮷"])))
    assert {"好\ufffd", "\ufffd\ufffd𠮷"} <= set(ElementTree.fromstring(export(page, "SVG")).itertext())
    assert export(page, "PNG").startswith(b"\x89PNG")


def test_detailed_entities_have_their_own_colours_meanings_and_values(visit, server):
    entities = {name: {} for name in ("Nh", "Ni", "Ns", "Title", "Product", "Work", "Duration")} | {
        "Time": {"value": "XXXX-12-28", "date": "2024-12-28"},
        "Money": {"low": 5.6e9, "high": 5.8e9, "unit": "CNY", "per": "股", "approximate": True},
        "Percent": {"value": 0, "approximate": False},
        "Quantity": {"value": 3.5, "unit": "<b>"},
    }
    document = plain_document(["词"] * len(entities))
    (sentence,) = document["sentences"]
    sentence["entities"] = [
        span(sentence["words"], name, at, at + 1) | fields for at, (name, fields) in enumerate(entities.items())
    ]
    page = visit(server=server)
    page.route(server + "analyze", lambda route: route.fulfill(json=document))
    page.get_by_role("button", name="新闻").click()
    shown = {}
    for name in entities:
        label(page, "ner", name).hover()
        expect(page.locator(".nltp-tip b")).to_have_text(name)
        expect(page.locator(".nltp-tip .nltp-example")).to_be_visible()
        if values := page.locator(".nltp-tip dd").all_text_contents():
            shown[name] = values
    assert shown == {
        "Time": ["XXXX-12-28", "2024-12-28"],
        "Money": ["5600000000", "5800000000", "CNY", "股", "是 yes"],
        "Percent": ["0"],
        "Quantity": ["3.5", "<b>"],
    }
    colours = page.locator(".nltp-mark").evaluate_all("(marks) => marks.map((mark) => getComputedStyle(mark).fill)")
    assert len(set(colours)) == len(entities)
