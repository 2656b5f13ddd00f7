"""A private cluster on this machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

import ray


@contextmanager
def local_cluster(**options: Any) -> Iterator[None]:
    """Runs Ray on this machine's loopback address, contacting no other. `options` go to `ray.init`."""
    environment = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with (
        # Despite its name, that switch is what keeps Ray on loopback on Linux too. This process has read it already.
        mock.patch.dict(os.environ, environment),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even with usage reports and the dashboard off, this server asks the clouds' metadata addresses where it is.
        mock.patch("ray._private.node.Node.start_api_server"),
    ):
        ray.init("local", include_dashboard=False, **{"logging_level": "ERROR", "log_to_driver": False, **options})
        try:
            yield
        finally:
            ray.shutdown()
