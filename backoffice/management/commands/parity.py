from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from backoffice.plane import parity


class Command(BaseCommand):
    help = "Compare the self-hosted and serverless providers. A pass unlocks auto mode."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--margin",
            type=int,
            choices=range(26),
            metavar="0..25",
            default=round(100 * parity.MARGIN),
            help="in percent",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            cells, result = parity.compare(options["margin"] / 100)
        except parity.NothingToCompareError as error:
            raise CommandError(error) from None
        for (route, language), cell in sorted(cells.items()):
            counts = f"serverless {sum(cell.serverless):3}, self-hosted {sum(cell.self_hosted):3}"
            verdict = "" if cell.is_equal(result.margin) else "UNEQUAL"
            self.stdout.write(
                f"{route:20} {language:8} {counts}, of {len(cell.serverless):3} {verdict}"
            )
        if not result.are_equal:
            raise CommandError(f"They differ by more than {result.margin:.0%}. Auto stays locked.")
        self.stdout.write(
            f"They are equal within {result.margin:.0%}, or one case. Auto is unlocked."
        )
