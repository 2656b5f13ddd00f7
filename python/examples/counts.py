"""The commonest words and entities of a CSV's column: python counts.py FILE.csv COLUMN"""

import sys
from collections import Counter
from collections.abc import Iterable

import pandas as pd
from nltp import LTP, Document

CONTENT_TAGS = {"a", "i", "j", "n", "nh", "ni", "ns", "nz", "v"}


def read_texts(path: str, column: str) -> list[str]:
    """A text for each row. Without these options, pandas would turn an empty cell, NA or 007 into a number."""
    with open(path, encoding="utf-8-sig") as file:
        separator = max(",\t;", key=file.readline().count)
    table = pd.read_csv(path, sep=separator, dtype=str, keep_default_na=False, encoding="utf-8-sig")
    names = [name for name in table.columns if name.strip().casefold() == column.casefold()]
    if not names:
        raise ValueError(f"{path} has no column {column!r}; it has {list(table.columns)}")
    if not isinstance(table.index, pd.RangeIndex):  # pandas has taken the surplus cells for an index
        raise ValueError(f"{path} has more cells in a row than in its header: quote any text that holds a comma")
    return table[column if column in names else names[0]].fillna("").tolist()


def count(documents: Iterable[Document]) -> pd.DataFrame:
    """How often each content word and entity occurs, and in how many rows."""
    times: Counter[tuple[str, str | None, str]] = Counter()
    rows = times.copy()
    for document in documents:
        found = [("word", word.pos, word.text) for word in document.words if word.pos in CONTENT_TAGS]
        found += [("entity", entity.label, entity.text) for entity in document.entities]
        times.update(found)
        rows.update(set(found))
    records = [(*key, number, rows[key]) for key, number in times.most_common()]
    return pd.DataFrame(records, columns=["kind", "label", "text", "count", "rows"])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        texts = read_texts(sys.argv[1], sys.argv[2])
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    counts = count(LTP().stream(texts, tasks=["pos", "ner"]))
    print(counts.groupby("kind").head(20).sort_values("kind", kind="stable").to_string(index=False))
