"""Tells texts from files among the arguments, so that a mistyped name is never analysed in its file's place."""

import argparse
import os
import re
from pathlib import Path

from .options import format_of
from .reading import KINDS, NOT_TEXT
from .terminal import report

_DATA_SUFFIXES = (".txt", ".md", *KINDS, *NOT_TEXT)
_PROSE = re.compile(r"[。！？，；\n]|[,;!?] |[\u3400-\u9fff][,;]|[\u3400-\u9fff][.!?]+$")
_CHINESE = re.compile(r"[\u3400-\u9fff\U00020000-\U0003ffff]")
_PATH = re.compile(
    r"""
      \.[A-Za-z]\w{0,7}(\.\d+)?$            # comments.dat, app.log.1
    | ^(\.{0,2}|~\w*|[A-Za-z]:)[/\\].       # ./a, /a, ~/a, C:\a
    | ^[A-Za-z][a-z0-9_.-]+[/\\](?!/)       # data/评论, but not TCP/IP or a link
    | .[/\\]$                               # 语料/
    | (^|[/\\._-])\*(?!\*)|[^*]\*($|[/\\.])  # a pattern that the shell could not match
    """,
    re.VERBOSE | re.ASCII,
)


def texts_or_paths(arguments: argparse.Namespace) -> tuple[list[str], list[Path | None]]:
    """One of the two is empty. The path None is standard input."""
    names: list[str] = arguments.inputs
    if not names:
        return [], [None]
    if not arguments.text:
        missing = [name for name in names if name != "-" and not os.path.exists(name)]
        if not missing:
            return [], [None if name == "-" else Path(name) for name in names]
        options = (arguments.field, arguments.input_format, arguments.quoting, arguments.skip_bad_records)
        expects_files = len(missing) < len(names) or arguments.merge or any(options)
        for name in missing:
            if expects_files or _is_meant_as_path(name, arguments.output):
                raise FileNotFoundError(f"no file or folder is named {name!r}; if it is text, add --text")
    for number, name in enumerate(names, 1):
        if re.search("[\udc80-\udcff]", name):
            raise ValueError(f"argument {number} is not UTF-8: pipe it in, and name its encoding with --encoding")
    if arguments.output and not arguments.text and (bare := [name for name in names if not _PROSE.search(name)]):
        report(f"no file is named {bare[0]!r}, so it is taken as text")
    return names, []


def _is_meant_as_path(name: str, output: Path | None) -> bool:
    folder, *rest = re.split(r"[/\\]", name, maxsplit=1)
    if name.lower().endswith(_DATA_SUFFIXES) or os.path.lexists(name) or (rest and os.path.isdir(folder)):
        return True
    if _PROSE.search(name):
        return False
    if _PATH.search(name):
        return True
    # A bare word could be either. It may start a new file of results, but never replace one or stand for a folder.
    is_word = _CHINESE.search(name) and not re.search(r"[/\\*?]", name)
    return output is not None and (not is_word or output.is_file() or not format_of(output))
