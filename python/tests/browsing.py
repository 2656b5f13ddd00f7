"""Fixtures and helpers for the tests that open pages in headless Chromium."""

import json
import shutil

import pytest
from drawing_documents import plain_document
from nltp import Document
from serving import serving

playwright = pytest.importorskip("playwright.sync_api", reason="the drawing's tests need the playwright package")
expect = playwright.expect

URL = "http://localhost/nltp/"  # never contacted: every request is answered by a route
BROWSER_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

# Judges the rendered shapes, not the layout's own numbers.
FIND_COLLISIONS = """(drawing) => {
  const problems = [];
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  const labels = [...drawing.querySelectorAll(".nltp-label, .nltp-word")].map((node) => {
    const [box, text] = [...node.children].map((child) => child.getBBox());
    if (text.width > box.width) problems.push(`${node.textContent} overflows`);
    if (box.x < 0 || box.y < 0 || box.x + box.width > drawing.width.baseVal.value) problems.push("cut off");
    return { node, box };
  });
  labels.forEach((a, index) => labels.slice(0, index).forEach((b) => {
    if (overlap(a.box, b.box)) problems.push(`${a.node.textContent} covers ${b.node.textContent}`);
  }));
  const visited = new Map();
  for (const line of drawing.querySelectorAll(".nltp-line")) {
    const others = labels.filter(({ node }) => node.parentNode !== line.parentNode);
    let previous;
    for (let at = 0, length = line.getTotalLength(); at < length; at += 8) {
      const { x, y } = line.getPointAtLength(at);
      const hit = others.find(({ box }) => overlap(box, { x: x - 1, y: y - 1, width: 2, height: 2 }));
      if (hit) problems.push(`an arc crosses ${hit.node.textContent}`);
      // Arcs may cross at right angles, but may not run along each other.
      const cell = x === previous?.x ? `| ${x} ${y >> 3}` : y === previous?.y ? `- ${x >> 3} ${y}` : null;
      if (cell && (visited.get(cell) ?? line) !== line) problems.push(`two arcs share ${cell}`);
      visited.set(cell, line);
      previous = { x, y };
    }
  }
  return problems;
}"""


def to_html(document):
    return Document(json.dumps(document)).to_html()


@pytest.fixture(scope="module")
def server():
    with serving() as (_, url):
        yield url


@pytest.fixture(scope="module")
def driver():
    with playwright.sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="module")
def browser(driver):
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if executable is None:
        pytest.skip("the drawing's tests need chromium on PATH")
    browser = driver.chromium.launch(executable_path=executable, args=BROWSER_FLAGS)
    yield browser
    browser.close()


@pytest.fixture
def visit(browser):
    """Opens HTML or the server's page. The test fails if that raises an error or requests anything else."""
    pages, faults = [], []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def visit(html=None, *, server=None, **options):
        page = browser.new_page(**options)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(error))
        page.route("**/*", refuse)
        page.route(URL, lambda route: route.fulfill(body=html, content_type="text/html; charset=utf-8"))
        if server:
            page.route(server + "**", lambda route: route.continue_())
        page.goto(server or URL)
        return page

    yield visit
    for page in pages:
        page.close()
    assert faults == []


def label(page, layer, name):
    return page.locator(f'[data-layer="{layer}"][data-label="{name}"]').first


def tagged(*tags):
    document = plain_document(["词"] * len(tags))
    for word, tag in zip(document["sentences"][0]["words"], tags, strict=True):
        word["pos"] = tag
    return document


def export(page, kind):
    with page.expect_download() as download:
        page.get_by_role("button", name=kind).click()
    assert download.value.suggested_filename == f"sentence-1.{kind.lower()}"
    return download.value.path().read_bytes()
