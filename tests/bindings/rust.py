"""The Rust crate, through `tests/rust/src/bin/driver.rs`."""

import atexit
import json
import subprocess
from functools import cache

from .. import builds
from . import Refusal

ENCODING = "utf-8"


@cache
def _driver():
    process = subprocess.Popen([builds.rust() / "driver"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    atexit.register(process.communicate)
    return process


def _call(name, *arguments):
    driver = _driver()
    driver.stdin.write(json.dumps({name: arguments}, default=lambda model: model.index).encode() + b"\n")
    driver.stdin.flush()
    reply = json.loads(driver.stdout.readline())
    if "result" not in reply:
        raise Refusal(**reply)
    return reply["result"]


def sentences(text, max_length, hard_wrapped):
    return _call("sentences", text, max_length, hard_wrapped)


class Model:
    def __init__(self, *options):
        self.index = _call("open", *options)

    def __getattr__(self, name):
        return lambda *arguments: _call(name, self, *arguments)
