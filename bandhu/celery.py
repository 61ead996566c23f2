import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bandhu.settings")

app = Celery("bandhu")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
