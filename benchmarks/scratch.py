"""A home, PostgreSQL and Redis that last for one benchmark. Import it before any model."""

import os
from contextlib import contextmanager

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.conf import settings  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.db import connection  # noqa: E402

from bandhu.stack import stores  # noqa: E402
from content import live  # noqa: E402
from inference.encoder import install_encoder  # noqa: E402


@contextmanager
def installed():
    """The starter release, in an otherwise empty database."""
    home, password = settings.HOME_FOLDER, settings.STORE_PASSWORD
    with (
        stores.postgres(home, settings.POSTGRES_PORT, password),
        stores.redis(home, settings.REDIS_PORT, password),
    ):
        install_encoder()
        call_command("prepare")
        yield live.refresh()
        connection.close_pool()


def analyse():
    """As PostgreSQL would by itself, some time after a bulk load."""
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
