from typing import Any

from django.core.management.base import BaseCommand

from impact.totals import recompute


class Command(BaseCommand):
    help = "Work out every footprint again, with the grids and model sizes as they are now."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Recomputed {recompute():,} footprints.")
