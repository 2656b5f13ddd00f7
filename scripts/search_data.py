"""Writes the data in core/assets/search. Rebuild afterwards: it is compiled in.

python scripts/search_data.py simplified     the table that folds script, from OpenCC's
python scripts/search_data.py idf FILE...    the default weights, from files with a document on each line
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "core/assets/search"
TABLED = range(0x3400, 0xA000)  # as in core/src/search/fold.rs


def simplified() -> str:
    from opencc import OpenCC

    characters = [chr(code) for code in TABLED]
    forms = dict(zip(characters, OpenCC("t2s").convert("\n".join(characters)).split("\n"), strict=True))
    forms = {old: new for old, new in forms.items() if old != new and ord(new) in TABLED}
    # A term must be its own term, so a character that another becomes stays as it is.
    targets = set(forms.values())
    return "".join(f"{old}{new}\n" for old, new in forms.items() if old not in targets)


def sample(files: list[Path], characters: int) -> Iterator[str]:
    """The first lines of each file: an equal share of `characters`, so that no kind of text outweighs the others."""
    for file in files:
        left = characters // len(files)
        with file.open(encoding="utf-8") as lines:
            for line in lines:
                if (left := left - len(line)) < 0:
                    break
                yield line


def idf(files: list[Path], characters: int, model: str) -> str:
    from nltp import LTP

    fitted = LTP(model).fit_idf(sample(files, characters), min_documents=2)
    return "".join(f"{term} {weight:.1f}\n" for term, weight in fitted.to_dict().items())


if __name__ == "__main__":
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    cli.add_argument("data", choices=["simplified", "idf"])
    cli.add_argument("files", nargs="*", type=Path)
    cli.add_argument("--characters", type=int, default=4_000_000)
    cli.add_argument("--model", default="fast")
    args = cli.parse_args()
    content = simplified() if args.data == "simplified" else idf(args.files, args.characters, args.model)
    (FOLDER / f"{args.data}.txt").write_text(content, encoding="utf-8", newline="\n")
