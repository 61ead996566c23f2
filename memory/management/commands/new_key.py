from typing import Any

from django.core.management.base import BaseCommand

from memory.keys import new_key_setting


class Command(BaseCommand):
    help = "Print a new id:key pair for BANDHU_TEXT_KEYS or BANDHU_VAULT_KEYS."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(new_key_setting())
