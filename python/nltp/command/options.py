"""The options of `nltp analyze` and `nltp serve`."""

import argparse
from pathlib import Path

from .._native import DEFAULT_MODEL
from ..dating import written
from ..ltp import LTP

SUFFIXES = {
    "table": ".table.txt",
    "words": ".words.txt",
    "tagged": ".tagged.txt",
    "jsonl": ".jsonl",
    "conllu": ".conllu",
    "html": ".html",
    "words-csv": ".words.csv",
    "entities-csv": ".entities.csv",
}
_FORMAT_ALIASES = {"json": "jsonl", "csv": "words-csv"}
_FORMATS_BY_SUFFIX = {suffix: name for name, suffix in SUFFIXES.items()} | {
    ".json": "jsonl",
    ".ndjson": "jsonl",
    ".htm": "html",
    ".csv": "words-csv",
}


def add_analyze(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> argparse.ArgumentParser:
    summary = "analyse text, files, a folder or standard input"
    analyze = commands.add_parser("analyze", help=summary, description=f"{summary.capitalize()}: a document a line.")
    analyze.add_argument("inputs", nargs="*", metavar="INPUT", help="text, files or a folder (default: standard input)")
    _add_output_options(analyze)
    _add_input_options(analyze)
    _add_model_options(analyze)
    return analyze


def add_serve(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> argparse.ArgumentParser:
    summary = "serve the HTTP API and the visualiser"
    serve = commands.add_parser("serve", help=summary, description="Serve the HTTP API and the visualiser.")
    serve.add_argument("--port", type=_port, default=8000, metavar="N", help="default: 8000; 0 takes a free one")
    serve.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, which only this machine reaches")
    serve.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="on a loopback address, also serve requests for this host name or from its pages",
    )
    serve.add_argument(
        "--max-body",
        type=_positive,
        default=1 << 20,
        metavar="BYTES",
        help="a larger request gets 413 (default: 1 MiB)",
    )
    serve.add_argument(
        "--max-waiting",
        type=_positive,
        default=4 << 20,
        metavar="BYTES",
        help="with this much unanswered, a request gets 503 (default: 4 MiB)",
    )
    _add_model_options(serve)
    return serve


def _add_output_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", type=Path, metavar="PATH", help="a file, or a folder for a folder (default: standard output)")
    add(
        "-f",
        "--format",
        type=lambda name: _FORMAT_ALIASES.get(name.lower(), name.lower()),
        choices=SUFFIXES,
        metavar="FORMAT",
        help=f"{', '.join(SUFFIXES)} (default: by the output's suffix, or table; jsonl for a folder)",
    )
    add(
        "-t",
        "--tasks",
        type=lambda names: names.replace(",", " ").replace("，", " ").lower().split(),
        action="extend",
        metavar="A,B",
        help="among seg, pos, ner, dep, sdp and srl (default: those that the format shows)",
    )
    add("--no-split", dest="split", action="store_false", help="take each line as one sentence")
    add("--merge", action="store_true", help="put a folder's results into one output, not one for each file")
    add("--overwrite", action="store_true", help="do a folder's finished files again")
    add("-q", "--quiet", action="store_true", help="show no progress bar")


def _add_input_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("input").add_argument
    add("--field", metavar="NAME", help="where the text is in JSON, CSV, TSV or Parquet (default: text)")
    add("--now-field", metavar="NAME", help="where each text's date is, which places 昨天 in the scheme detailed")
    add("--now", type=_now, metavar="DATE", help="the date of texts that have none, such as 2025-03-01")
    add(
        "--input-format",
        type=lambda name: "jsonl" if name.lower() == "json" else name.lower(),
        choices=["text", "jsonl", "csv", "tsv"],
        help="jsonl covers a JSON array too (default: by the file's suffix)",
    )
    add(
        "--quoting",
        choices=["csv", "none"],
        help="whether quotation marks enclose cells or are text (default: csv, but in TSV by each row's shape)",
    )
    add("--skip-bad-records", action="store_true", help="list the records that cannot be read, and go on without them")
    add("--encoding", type=_encoding, default="utf-8", help="such as gb18030, big5 or utf-16 (default: utf-8)")
    add("--text", action="store_true", help="the inputs are text, even if they look like files' names")
    add("--ray", metavar="ADDRESS", help="do a folder on a Ray cluster: HOST:PORT, auto or local")


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("model").add_argument
    add("--model", default=DEFAULT_MODEL, help="fast, small, base or a folder (default: small)")
    add("--scheme", default="ltp", help="ltp, detailed, pku or ud (default: ltp)")
    add("--dictionary", "--dict", type=Path, action="append", default=[], metavar="FILE", help="words to keep whole")
    add("--device", default="auto", help="auto, cpu, cuda or cuda:N (default: auto)")
    add("--threads", type=_positive, metavar="N", help="default: one for each CPU")


def _now(value: str) -> str:
    try:
        return written(value)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {value!r}")
    return int(value)


def _port(value: str) -> int:
    if not value.isdecimal() or int(value) > 65535:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to 65535, not {value!r}")
    return int(value)


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"unknown encoding {name!r}: try utf-8, gb18030, big5 or utf-16") from None
    return name


def open_model(arguments: argparse.Namespace) -> LTP:
    ltp = LTP(arguments.model, arguments.device, scheme=arguments.scheme, threads=arguments.threads)
    for path in arguments.dictionary:
        ltp.init_dict(path)
    return ltp


def format_of(output: Path | None) -> str | None:
    name = output.name.lower() if output else ""
    return next((format for suffix, format in _FORMATS_BY_SUFFIX.items() if name.endswith(suffix)), None)
