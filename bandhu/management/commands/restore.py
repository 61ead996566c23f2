from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError
from django.utils.timezone import localtime

from bandhu.backups import BackupError
from bandhu.backups.restoring import restore


class Command(BaseCommand):
    help = "Restore a backup into an empty database, less what people have taken back since."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--without-ledger", action="store_true", help="even if erased people would return"
        )
        parser.add_argument(
            "--replace-files", action="store_true", help="even if newer pictures would be deleted"
        )

    def handle(self, *args: Any, **options: Any) -> str:
        try:
            leave = {name: options[name] for name in ("without_ledger", "replace_files")}
            manifest = restore(options["file"], **leave)
        except (BackupError, DatabaseError, OSError) as error:
            raise CommandError(error) from None
        return f"Restored to {localtime(manifest.taken_at):%d %b %Y, %H:%M %Z}."
