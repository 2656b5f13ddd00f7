"""A private cluster on this machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

import ray

# Ray has no public setting for what `isolated` does. Before raising this and the cap in pyproject.toml, look for new
# requests to other hosts in Ray's source, and trace the tests' connections inside a network namespace.
_NEWEST_CHECKED = (2, 61)


@contextmanager
def isolated() -> Iterator[None]:
    """The nodes that start within this listen on the loopback address, and contact no other."""
    if tuple(int(part) for part in ray.__version__.split(".")[:2]) > _NEWEST_CHECKED:
        newest = ".".join(map(str, _NEWEST_CHECKED))
        raise RuntimeError(
            f"nltp cannot keep Ray {ray.__version__} from contacting other hosts: "
            f"install Ray {newest}, or start a cluster yourself and give its address"
        )
    environment = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with (
        # Despite its name, that switch is what keeps Ray on loopback on Linux too. This process has read it already.
        mock.patch.dict(os.environ, environment),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even with usage reports and the dashboard off, this server asks the clouds' metadata addresses where it is.
        mock.patch("ray._private.node.Node.start_api_server"),
        # On a machine with a TPU, a node asks Google's metadata address about it.
        mock.patch("ray._private.accelerators.tpu._get_tpu_metadata", return_value=None),
    ):
        yield


@contextmanager
def local_cluster(**options: Any) -> Iterator[None]:
    """Runs Ray on this machine's loopback address, contacting no other. `options` go to `ray.init`."""
    with isolated():
        ray.init("local", include_dashboard=False, **{"logging_level": "ERROR", "log_to_driver": False, **options})
        try:
            yield
        finally:
            ray.shutdown()
