import signal
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from bandhu.stack.local_model import serve


class Command(BaseCommand):
    help = (
        "Install and run a chat model on this machine. `bandhu up` does so if it has no provider."
    )
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with suppress(KeyboardInterrupt):
                serve()
        except Exception as error:
            raise CommandError(f"Replies will come from the library only. {error}") from error
        finally:
            settings.LOCAL_MODEL_FILE.unlink(missing_ok=True)
