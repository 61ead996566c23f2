from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from chat.evaluation import language

KINDS = {"language": language.evaluate}


class Command(BaseCommand):
    help = "Run the real code, with no provider, on a JSON Lines file. Prints misses, then rates."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=KINDS)
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        for line in KINDS[options["kind"]](options["file"]).lines():
            self.stdout.write(line)
