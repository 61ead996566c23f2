"""The `bandhu` command: `up`, or any Django management command."""

import argparse
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from bandhu.stack import StackError


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bandhu.settings")
    try:
        if sys.argv[1:2] == ["up"]:
            _up(sys.argv[2:])
        else:
            if sys.argv[1:] in ([], ["help"], ["-h"], ["--help"]):
                print("`bandhu up` starts Bandhu; see `bandhu up --help`. Other commands follow.")
            execute_from_command_line(["bandhu", *sys.argv[1:]])
    except (StackError, ImproperlyConfigured) as error:
        sys.exit(f"bandhu: {error}")


def _up(arguments: list[str]) -> None:
    from bandhu.stack.up import up  # Other commands need none of the stack's libraries.

    parser = argparse.ArgumentParser("bandhu up", description="Run Bandhu until Ctrl-C.")
    parser.add_argument("--port", type=int, default=8000, help="the chat's port (default 8000)")
    parser.add_argument("--no-local-model", action="store_true", help="run no chat model here")
    parser.add_argument(
        "--no-local-speech", action="store_true", help="run no Whisper or Piper here"
    )
    options = parser.parse_args(arguments)
    try:
        up(
            options.port,
            local_model=not options.no_local_model,
            local_speech=not options.no_local_speech,
        )
    except KeyboardInterrupt:
        print("Bandhu has stopped.")
