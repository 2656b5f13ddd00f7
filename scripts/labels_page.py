"""Writes docs/labels.md from the glossary that the visualiser shows: python scripts/labels_page.py"""

import json
from pathlib import Path

ROOT = Path(__file__).parents[1]
TITLES = {"pos": "Tags", "ner": "Entities", "dep": "Syntactic relations", "sdp": "Semantic relations", "srl": "Roles"}
INTRODUCTION = """# Labels

The labels of each [scheme](python.md#schemes). 【】 marks the labelled part, and an arc reads （head → dependent）.
The meanings and examples are model-written. `nt` is a time noun in `ltp` but an organisation in `pku`. A model gives
only the labels that its training data has; its manifest lists them.

This page is made by `scripts/labels_page.py`.
"""


def table(title: str, entries: dict[str, dict[str, str]]) -> str:
    rows = (f"| `{label}` | {entry['en']} | {entry['zh']} | {entry['example']} |\n" for label, entry in entries.items())
    return f"\n## {title}\n\n| Label | Meaning | 含义 | Example |\n|---|---|---|---|\n{''.join(rows)}"


def page() -> str:
    glossary = json.loads((ROOT / "core/assets/labels.json").read_text(encoding="utf-8"))
    parts = [INTRODUCTION]
    for layer, schemes in glossary["layers"].items():
        for scheme, entries in schemes.items():
            parts.append(table(TITLES[layer] + (f" in `{scheme}`" if len(schemes) > 1 else ""), entries))
        if layer in glossary["prefixes"]:
            parts.append(table(f"Prefixes of {TITLES[layer].lower()}", glossary["prefixes"][layer]))
    return "".join(parts)


if __name__ == "__main__":
    (ROOT / "docs/labels.md").write_text(page(), encoding="utf-8")
