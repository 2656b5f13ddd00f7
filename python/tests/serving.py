"""A real `nltp serve` on a free loopback port."""

import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(*options):
    """The process and its URL."""
    command = [sys.executable, "-m", "nltp", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Serving on http://127.0.0.1:"), line
            yield process, line.split()[-1]
        finally:
            process.kill()
