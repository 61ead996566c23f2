from typing import Any

from django.core.management.base import BaseCommand

from content.releases import load_starter_pack


class Command(BaseCommand):
    help = "Publish the starter pack if no other content is live, and fit the live classifiers."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"{load_starter_pack()} is live.")
