"""Starting programs under supervisord, waiting for them, and leaving none behind."""

import errno
import os
import shlex
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from configparser import RawConfigParser
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import psutil

from bandhu.stack import DRAIN_SECONDS, StackError

# Every process that a stack starts has this variable, set to the stack's home.
MARKER = "BANDHU_STACK_OF"
STOP_SECONDS = 8
LOG_LINES_SHOWN = 15


@dataclass(frozen=True)
class Program:
    name: str
    command: Sequence[object]
    user: str | None = None
    stop_signal: str = "TERM"
    stop_seconds: int = STOP_SECONDS - 3


@contextmanager
def supervised(home: Path, *programs: Program, cwd: Path | None = None) -> Iterator[None]:
    """Keep the programs running, restarting any that dies, with their output in home/logs."""
    group, logs = programs[0].name, home / "logs"
    logs.mkdir(exist_ok=True)
    sections: dict[str, dict[str, object]] = {
        "supervisord": {
            "nodaemon": True,
            "silent": True,
            "logfile": logs / f"{group}-supervisor.log",
            "pidfile": logs / f"{group}-supervisor.pid",
        },
        "group:all": {"programs": ",".join(program.name for program in programs)},
        **{f"program:{program.name}": _section(program, logs) for program in programs},
    }
    config = RawConfigParser()
    for name, options in sections.items():
        config[name] = {key: str(value).replace("%", "%%") for key, value in options.items()}
    path = home / f"{group}.conf"
    with path.open("w", encoding="utf-8") as file:
        config.write(file)
    command = (sys.executable, "-m", "supervisor.supervisord", "-c", path)
    # Not our own output: after a `kill -9`, whoever reads that would wait for it to close.
    with (
        (logs / f"{group}.log").open("ab") as log,
        child(home, *command, cwd=cwd, output=log),
    ):
        yield


def _section(program: Program, logs: Path) -> dict[str, object]:
    return {
        "command": shlex.join(map(str, program.command)),
        "autorestart": True,
        "stopsignal": program.stop_signal,
        "stopwaitsecs": program.stop_seconds,
        "killasgroup": True,
        "redirect_stderr": True,
        # Supervisor expands this one twice, so it is escaped twice.
        "stdout_logfile": str(logs / f"{program.name}.log").replace("%", "%%"),
        "stdout_logfile_maxbytes": "5MB",
        "stdout_logfile_backups": 1,
        **({"user": program.user} if program.user else {}),
    }


@contextmanager
def child(
    home: Path, *command: object, cwd: Path | None = None, output: BinaryIO | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """In a session of its own, so that Ctrl-C reaches only us and things stop in order."""
    process = subprocess.Popen(  # noqa: S603
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | {MARKER: str(home), "PYTHONUNBUFFERED": "1"},
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        start_new_session=True,
    )
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(DRAIN_SECONDS + STOP_SECONDS)
        process.kill()
        process.wait()


def end_leftovers(home: Path) -> None:
    """End what an earlier stack in this home left running. The caller holds the home's lock."""
    for stop in (psutil.Process.terminate, psutil.Process.kill):
        for process in _leftovers(home):
            with suppress(psutil.Error):
                stop(process)
        deadline = time.monotonic() + STOP_SECONDS
        while _leftovers(home) and time.monotonic() < deadline:
            time.sleep(0.1)


def _leftovers(home: Path) -> list[psutil.Process]:
    return [
        process
        for process in psutil.process_iter(["environ", "name", "cwd"])
        if (process.info["environ"] or {}).get(MARKER) == str(home)
        # PostgreSQL writes its process titles over its environment.
        or (process.info["name"], process.info["cwd"]) == ("postgres", str(home / "postgres"))
    ]


def wait_until(is_up: Callable[[], bool], home: Path, name: str, seconds: float = 90) -> None:
    deadline = time.monotonic() + seconds
    while not is_up():
        if time.monotonic() > deadline:
            log = home / "logs" / f"{name}.log"
            lines = log.read_text(errors="replace").splitlines() if log.exists() else []
            raise StackError(
                "\n".join([f"{name} did not start. {log} ends:", *lines[-LOG_LINES_SHOWN:]])
            )
        time.sleep(0.1)


def free_port(wanted: int = 0) -> int:
    try:
        with socket.create_server(("127.0.0.1", wanted)) as server:
            return int(server.getsockname()[1])
    except (OSError, OverflowError) as error:
        reason = "it is in use" if getattr(error, "errno", 0) == errno.EADDRINUSE else error
        raise StackError(
            f"Port {wanted} cannot be used: {reason}. Try another with --port."
        ) from None


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
