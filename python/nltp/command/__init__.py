"""The `nltp` command."""

import argparse
import sys

from ..ltp import LTP
from . import models


def _analyze(arguments: argparse.Namespace) -> None:
    for document in LTP().stream(arguments.text or sys.stdin):
        print(document.to_table(), end="")


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="nltp", description="Analyse Chinese text.")
    commands = parser.add_subparsers(required=True)
    analyze = commands.add_parser("analyze", help="analyse text")
    analyze.add_argument("text", nargs="*")
    analyze.set_defaults(run=_analyze)
    models.add_commands(commands)
    argv = sys.argv[1:] if argv is None else argv
    if not argv or argv[0] not in (*commands.choices, "-h", "--help"):
        argv = ["analyze", *argv]
    arguments = parser.parse_args(argv)
    try:
        arguments.run(arguments)
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        print(f"nltp: {error}", file=sys.stderr)
        return 1
    return 0
