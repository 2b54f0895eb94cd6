"""A Ray cluster that reaches nothing outside this machine, for the benchmark and the tests."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

# Ray reads the first as it is imported. It keeps Ray on loopback, with no probe for the machine's address.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")

import ray
import ray.data


@contextmanager
def local_ray() -> Iterator[None]:
    if ray._private.ray_constants.ENABLE_RAY_CLUSTER:
        raise RuntimeError("Ray was imported before it was set up")
    # Even with no dashboard and no usage reports, that server asks cloud metadata addresses where it runs.
    with patch("ray._private.node.Node.start_api_server", lambda *args, **options: None):
        ray.init(
            address="local",
            num_cpus=2,
            num_gpus=0,
            resources={"TPU": 0},  # a TPU would be looked up at a metadata address too
            object_store_memory=100_000_000,
            include_dashboard=False,
            _node_ip_address="127.0.0.1",
        )
        try:
            context = ray.data.DataContext.get_current()
            context.issue_detectors_config.detectors = []  # they would wait for the server
            context.enable_progress_bars = False
            yield
        finally:
            ray.shutdown()
