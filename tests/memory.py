"""Checks that each binding's memory stays flat: `python -m tests.memory`. It is too long for the usual tests."""

import argparse
import sys
import tempfile
from pathlib import Path

from .workloads import LANGUAGES, Workload

STEPS = 4
ALLOWED_GROWTH = 1.05
# A fixed heap, so that the collector's own sizing does not hide or mimic a leak.
JAVA_OPTIONS = ("-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=100_000)
    parser.add_argument("--cycles", type=int, default=200)
    parser.add_argument("--language", choices=LANGUAGES, action="append", help="by default, all")
    arguments = parser.parse_args()

    grew = False
    print("| Binding | Work | Resident MB, less mapped files, after each quarter |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        texts = Path(folder, "texts.txt")
        texts.write_text("你好。\n他走了\n", encoding="utf-8")
        for language in arguments.language or LANGUAGES:
            with Workload(language, texts, JAVA_OPTIONS) as workload:
                for work, count, name in [("json", arguments.calls, "calls"), ("reopen", arguments.cycles, "cycles")]:
                    sizes = []
                    for _ in range(STEPS):
                        workload.run(work, count // STEPS)
                        sizes.append(workload.resident_megabytes())
                    grew |= sizes[-1] > ALLOWED_GROWTH * sizes[0]
                    print(
                        f"| {language} | {count:,} {name} | {', '.join(f'{size:.1f}' for size in sizes)} |", flush=True
                    )
    return int(grew)


if __name__ == "__main__":
    sys.exit(main())
