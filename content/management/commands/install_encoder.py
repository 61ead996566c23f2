from typing import Any

from django.core.management.base import BaseCommand, CommandError

from inference.encoder import install_encoder


class Command(BaseCommand):
    help = "Download and convert the sentence encoder. Run load_content afterwards."

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            install_encoder()
        except Exception as error:
            raise CommandError(f"The encoder could not be installed: {error}") from error
