"""Runs the examples of the pages under docs/."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
NEEDS_DETAILED = pytest.mark.skipif(
    "detailed" not in json.loads((ROOT / "models/small/manifest.json").read_bytes())["schemes"],
    reason="the default model has no scheme `detailed`",
)


def examples(page, language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.M | re.S)
    assert blocks
    return "".join(blocks)


def run_shell(script, folder):
    commands = 'python() { "$PYTHON" "$@"; }; nltp() { python -m nltp "$@"; }\n'
    environment = os.environ | {"PYTHON": sys.executable, "no_proxy": "*"}
    command = ["bash", "-euo", "pipefail", "-c", commands + script]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout
