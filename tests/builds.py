"""Builds each language's library and test programs, once in a process and only when first asked for."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import nltp
import pybind11

ROOT = Path(__file__).resolve().parent.parent
RELEASE = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
# A process holds one libtorch, so the bindings that the tests load into Python must take Python's.
TORCH = Path(importlib.util.find_spec("torch").origin).parent
NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED"


def run(*command, **options) -> str:
    """The command's output. If it fails, the error shows all that it printed."""
    program = shutil.which(command[0])
    if program is None:
        raise RuntimeError(f"this needs `{command[0]}`, which is not on PATH: see docs/installing.md")
    options.setdefault("cwd", ROOT)
    done = subprocess.run([program, *command[1:]], capture_output=True, encoding="utf-8", errors="replace", **options)
    if done.returncode != 0:
        raise RuntimeError(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


@cache
def rust() -> Path:
    run("cargo", "build", "--release", "-p", "nltp", "-p", "nltp-test-programs", "--bins", "--examples")
    return RELEASE


@cache
def cmake() -> Path:
    folder = ROOT / "build" / "cmake"
    settings = {"NLTP_TESTS": "ON", "NLTP_WERROR": "ON", "NLTP_CARGO_TARGET_DIR": RELEASE.parent}
    settings |= {"Python_EXECUTABLE": sys.executable, "pybind11_DIR": pybind11.get_cmake_dir()}
    run("cmake", "-S", ROOT, "-B", folder, *(f"-D{name}={value}" for name, value in settings.items()))
    run("cmake", "--build", folder, "--parallel", str(min(os.cpu_count(), 4)))
    return folder


def maven(*goals: str) -> str:
    return run("mvn", "--batch-mode", "--no-transfer-progress", "--file", "java", *goals)


@cache
def jdk() -> Path:
    """The one that builds the jar. The system's default may be older."""
    return Path(re.search(r"runtime: (.*)", maven("--version"))[1].strip())


@cache
def jar() -> Path:
    maven("package", "-DskipTests")
    return ROOT / "java" / "target" / f"nltp-{nltp.__version__}.jar"


@cache
def java_programs() -> str:
    """The class path of the examples and the test programs."""
    classes = ROOT / "build" / "java"
    sources = [*ROOT.glob("java/examples/*.java"), *ROOT.glob("tests/*/*.java")]
    run(jdk() / "bin" / "javac", "-Xlint:all", "-Werror", "-cp", jar(), "-d", classes, *sources)
    return f"{jar()}{os.pathsep}{classes}"


def java(main_class: str, *options: str) -> list[str]:
    return [
        str(jdk() / "bin" / "java"),
        NATIVE_ACCESS,
        "-Dstdout.encoding=UTF-8",
        *options,
        "-cp",
        java_programs(),
        main_class,
    ]
