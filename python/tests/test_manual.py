import re
import runpy

import pytest
from manual_pages import ROOT, examples, run_shell
from nltp import LTP
from toy_corpus import write_corpora


@pytest.mark.parametrize(
    "page",
    ["../README.md", "../README.zh.md", "python.md", "text.md", "dictionaries.md", "coming-from-ltp.md"]
    + ["search.md", "coming-from-jieba.md"],
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "archive").mkdir()
    (tmp_path / "archive/news.txt").write_text("北京下雪了。", "gb18030")
    exec(examples(page, "python"), {})


def test_the_fine_tuning_tutorial_runs(tmp_path):
    write_corpora(tmp_path)
    for name in ("train.bio", "dev.bio"):
        (tmp_path / name).write_bytes((tmp_path / "toy.bio").read_bytes().replace(b"Ns", b"City"))
    recipe = re.sub(r'"steps": \d+', '"steps": 40', examples("fine-tuning.md", "json"))
    (tmp_path / "weibo.json").write_text(recipe, encoding="utf-8")
    assert "100.00  dev.bio ltp_ner" in run_shell(examples("fine-tuning.md", "sh"), tmp_path)
    assert LTP(tmp_path / "weibo").pipeline("老师昨天去南京").ner == [("City", "南京", 3, 3)]


def test_the_labels_page_is_current():
    page = runpy.run_path(str(ROOT / "scripts/labels_page.py"))["page"]()
    assert (ROOT / "docs/labels.md").read_text(encoding="utf-8") == page


def test_every_link_between_pages_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("models/*/*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*\]\([^`\n]*`", "", page.read_text(encoding="utf-8"))
        for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
                assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], (page, anchor)
