"""Runs `bandhu up` as an operator would."""

import os
import subprocess
import sys
from contextlib import contextmanager

PASSED_ON = {"BANDHU_CACHE", "BANDHU_MODELS"}


def operator_environment(home, **variables):
    ours = ("BANDHU_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
    kept = {k: v for k, v in os.environ.items() if k in PASSED_ON or not k.startswith(ours)}
    return kept | {"BANDHU_HOME": str(home)} | variables


@contextmanager
def bandhu_up(home, port, *, speech=False, **variables):
    """The process, once it is ready or has ended. What it printed is in `output`."""
    command = [sys.executable, "-m", "bandhu", "up", f"--port={port}", "--no-local-model"]
    command += [] if speech else ["--no-local-speech"]
    with subprocess.Popen(
        command,
        env=operator_environment(home, **variables),
        cwd=home.parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            process.output = ""
            for line in process.stdout:
                process.output += line
                if "createsuperuser" in line:
                    break
            yield process
        finally:
            process.terminate()
            process.communicate()


def bandhu(home, *arguments, **variables):
    """Runs any other command to its end."""
    return subprocess.run(
        [sys.executable, "-m", "bandhu", *map(str, arguments)],
        env=operator_environment(home, **variables),
        capture_output=True,
        text=True,
        check=False,
    )
