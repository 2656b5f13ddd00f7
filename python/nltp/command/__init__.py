"""The `nltp` command. Each subcommand imports what it needs only when it runs, so that `--help` is quick."""

import argparse
import os
import signal
import sys

from .._native import VERSION
from ..extras import require_extra
from . import models, options
from .terminal import report

_DESCRIPTION = "Chinese words, tags, entities, syntax, semantic graphs and semantic roles."
_EXAMPLES = """\
examples:
  nltp 他叫汤姆去拿外衣。
  nltp analyze news.txt -o news.jsonl
  nltp analyze reviews.csv --field comment --format entities-csv -o entities.csv
  nltp serve

Without a command, nltp runs `analyze`. `nltp COMMAND --help` lists a command's options."""


def _analyze(arguments: argparse.Namespace) -> None:
    from .analyze import run

    run(arguments)


def _serve(arguments: argparse.Namespace) -> None:
    require_extra("serve", "the server")
    from ..serve import create_app, listen, run

    with listen(arguments.host, arguments.port) as listener:
        app = create_app(options.open_model(arguments), max_body=arguments.max_body, max_waiting=arguments.max_waiting)
        own_name = [] if arguments.host in ("127.0.0.1", "::1", "localhost") else [arguments.host]
        run(app, listener, allowed_hosts=[*own_name, *arguments.allow_host])


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="nltp", description=_DESCRIPTION, epilog=_EXAMPLES, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--version", action="version", version=f"nltp {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    options.add_analyze(commands).set_defaults(run=_analyze)
    options.add_serve(commands).set_defaults(run=_serve)
    models.add_commands(commands)
    if argv and argv[0] != "analyze" and argv[0] in (*commands.choices, "-h", "--help", "--version"):
        return parser.parse_args(argv)
    # Parsing it alone lets options stand between the inputs.
    return commands.choices["analyze"].parse_intermixed_args(argv[1:] if argv[:1] == ["analyze"] else argv)


def main(argv: list[str] | None = None) -> int:
    """Returns 0, 1 for a failure, or 128 and the signal's number. A wrong command line exits with 2."""
    arguments = _parse(sys.argv[1:] if argv is None else argv)
    # Unwinding removes unfinished outputs.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        arguments.run(arguments)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return 141
    except KeyboardInterrupt:
        return 130
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        report(error)
        return 1
    finally:
        signal.signal(signal.SIGTERM, previous)
    return 0
