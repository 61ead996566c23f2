from typing import Any

from django.core.management.base import BaseCommand

from memory.master_keys import rotate_keys


class Command(BaseCommand):
    help = "Seal all stored data under the first text key and vault key. Safe to stop and rerun."

    def handle(self, *args: Any, **options: Any) -> None:
        for progress in rotate_keys():
            self.stdout.write(progress)
