"""The server with many clients that each send single sentences, beside the library in bulk, as a Markdown table.

The clients are `wrk` (a Debian package) on the same machine. Both sides analyse the same sentences with every task.
"""

import argparse
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nltp

SENTENCES = 2000
WRK_SCRIPT = """
local requests, sent = {}, 0
function init(arguments)
  for body in io.lines(arguments[1]) do
    requests[#requests + 1] = wrk.format("POST", "/analyze", {["Content-Type"] = "application/json"}, body)
  end
end
function request()
  sent = sent + 1
  return requests[(sent - 1) % #requests + 1]
end
function done(summary, latency)
  local errors = 0
  for _, count in pairs(summary.errors) do errors = errors + count end
  print(summary.requests, summary.duration / 1e6, errors, latency:percentile(50) / 1e3, latency:percentile(99) / 1e3)
end
"""


def bulk_rate(sentences: list[str], seconds: int) -> float:
    """Characters a second."""
    ltp = nltp.LTP()
    ltp.analyze(sentences)
    start, rounds = time.perf_counter(), 0
    while time.perf_counter() - start < seconds:
        ltp.analyze(sentences)
        rounds += 1
    return rounds * sum(map(len, sentences)) / (time.perf_counter() - start)


def load(url: str, sentences: list[str], clients: int, seconds: int) -> list[float]:
    """Requests, seconds, errors, and the median and 99th percentile of latency in milliseconds."""
    with tempfile.TemporaryDirectory() as folder:
        script, bodies = Path(folder, "load.lua"), Path(folder, "bodies.jsonl")
        script.write_text(WRK_SCRIPT)
        bodies.write_text("".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in sentences), "utf-8")
        command = [
            "wrk",
            "-t1",
            f"-c{clients}",
            f"-d{seconds}s",
            "--timeout",
            "10s",
            "-s",
            str(script),
            url,
            str(bodies),
        ]
        output = subprocess.run(command, check=True, capture_output=True, text=True, timeout=seconds + 30).stdout
    return [float(number) for number in output.splitlines()[-1].split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help=f"UTF-8 text, whose first {SENTENCES} sentences are sent")
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--seconds", type=int, default=15, help="for each side")
    arguments = parser.parse_args()
    if not shutil.which("wrk"):
        sys.exit("This needs wrk: apt-get install wrk")
    with arguments.file.open(encoding="utf-8-sig") as lines:
        spans = (span for line in lines for span in nltp.sentences(line))
        sentences = [span.text for span in itertools.islice(spans, SENTENCES)]
    if not sentences:
        sys.exit(f"{arguments.file} has no sentences")

    bulk = bulk_rate(sentences, arguments.seconds)
    with subprocess.Popen([sys.executable, "-m", "nltp", "serve", "--port", "0"], stderr=subprocess.PIPE) as server:
        try:
            assert server.stderr
            line = server.stderr.readline().decode()
            if not line.startswith("Serving on"):
                sys.exit(line)
            url = line.split()[-1]
            load(url, sentences, arguments.clients, max(1, arguments.seconds // 5))  # to warm up
            requests, seconds, errors, median, slow = load(url, sentences, arguments.clients, arguments.seconds)
        finally:
            server.terminate()
    rate = sum(map(len, itertools.islice(itertools.cycle(sentences), int(requests)))) / seconds
    length = sum(map(len, sentences)) / len(sentences)

    print(f"{len(sentences):,} sentences of {length:.0f} characters on average, {arguments.seconds} s a side:\n")
    print("| Run | Sentences/s | Characters/s | Of the library's | Median ms | 99th percentile ms | Errors |")
    print("|---|---|---|---|---|---|---|")
    print(f"| `LTP().analyze` in bulk | {bulk / length:,.0f} | {bulk:,.0f} | 100% | | | |")
    print(
        f"| `nltp serve`, {arguments.clients} clients | {requests / seconds:,.0f} | {rate:,.0f} | {rate / bulk:.0%} "
        f"| {median:.0f} | {slow:.0f} | {errors:.0f} |"
    )


if __name__ == "__main__":
    main()
