import logging
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from bandhu.doctor import examine


class Command(BaseCommand):
    help = "Try each service, key, provider and role, and say how to mend what fails."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        logging.disable(logging.WARNING)  # Each failure is told below, in plain words.
        faults = 0
        try:
            for name, mend in examine():
                faults += bool(mend)
                self.stdout.write(f"FAIL {name}: {mend}" if mend else f"ok   {name}")
        finally:
            logging.disable(logging.NOTSET)
        if faults:
            raise CommandError(f"{faults} of these need mending.")
