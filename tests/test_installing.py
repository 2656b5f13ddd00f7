"""Programs built outside the checkout."""

import os
import shutil
import subprocess
import sys

import nltp
import pytest

from . import builds
from .builds import ROOT, run
from .texts import ORDINARY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's file names and tools")


@pytest.fixture(scope="module")
def expected():
    return nltp.LTP().analyze(ORDINARY).to_json() + "\n"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", builds.cmake(), "--prefix", folder / "installed")
    return (folder / "installed").rename(folder / "moved")


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    run(ROOT / "scripts" / "bundle", "--java", folder / "made")
    yield (folder / "made").rename(folder / "moved here")
    shutil.rmtree(folder)


def test_find_package(prefix, tmp_path, expected):
    source = shutil.copytree(ROOT / "cpp" / "examples", tmp_path / "source")
    run("cmake", "-S", source, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path / "build", "--target", "analyze")
    program = (tmp_path / "build" / "analyze").rename(tmp_path / "analyze")
    shutil.rmtree(tmp_path / "build")
    assert run(program, input=ORDINARY) == expected


def test_pkg_config(prefix, tmp_path, expected):
    environment = os.environ | {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    flags = run("pkg-config", "--cflags", "--libs", "nltp", env=environment).split()
    run("cc", "-std=c23", "-pedantic-errors", "cpp/examples/analyze.c", *flags, "-o", tmp_path / "analyze")
    assert run(tmp_path / "analyze", input=ORDINARY, env=environment) == expected


@pytest.mark.parametrize("language", ["c", "java"])
def test_a_moved_bundle_needs_neither_python_nor_torch(language, bundle, expected):
    class_path = builds.java_programs().replace(str(builds.jar()), str(bundle / "lib" / "nltp.jar"))
    java = [shutil.which("java"), builds.NATIVE_ACCESS, "-cp", class_path, "Analyze"]
    command = [bundle / "bin" / "analyze"] if language == "c" else java
    # No Python, and no home to write to. The loader reports every library that it starts.
    environment = {"LD_DEBUG": "files", "HOME": os.devnull}
    done = subprocess.run(command, input=ORDINARY, capture_output=True, encoding="utf-8", env=environment)
    assert done.stdout == expected
    assert "calling init" in done.stderr and "torch" not in done.stderr


def test_the_wrong_libtorch_version_is_named(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "libtorch_cpu.so").touch()
    (tmp_path / "build-version").write_text("2.4.1+cpu\n")
    with pytest.raises(RuntimeError, match="has version 2.4"):
        run(builds.rust() / "examples" / "analyze", input="", env={"LIBTORCH": str(tmp_path), "NLTP_KERNELS": "off"})
