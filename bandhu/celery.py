import os
import sys

from celery import Celery
from celery.signals import worker_init
from django.core.exceptions import ImproperlyConfigured

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bandhu.settings")

app = Celery("bandhu")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@worker_init.connect
def refuse_wrong_keys(**_: object) -> None:
    from memory.master_keys import check_keys_at_start  # It needs Django to be set up.

    try:
        check_keys_at_start()
    except ImproperlyConfigured as error:
        sys.exit(f"bandhu: {error}")  # Celery would log any other exception and carry on.
