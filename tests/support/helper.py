"""Runs `bandhu helper`, and generates a client from nothing but its .proto."""

import re
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import grpc

from tests.support.stack import operator_environment


@cache
def generated():
    sys.path.append(str(Path(__file__).parents[2] / "inference" / "helper"))
    try:
        return grpc.protos_and_services("helper.proto")
    finally:
        sys.path.pop()


@contextmanager
def bandhu_helper(home, **variables):
    environment = operator_environment(home, GRPC_PORT="0", HEALTH_PORT="0", **variables)
    command = [sys.executable, "-m", "bandhu", "helper"]
    with subprocess.Popen(
        command, env=environment, cwd=home, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            host, port, side = re.search(
                r"on (\S+):(\d+), .* port (\d+)", process.stdout.readline()
            ).groups()
            with grpc.insecure_channel(
                f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]
            ) as channel:
                stub, url = generated()[1].HelperServiceStub(channel), f"http://127.0.0.1:{side}"
                yield SimpleNamespace(
                    stub=stub, channel=channel, host=host, url=url, process=process
                )
        finally:
            process.terminate()
