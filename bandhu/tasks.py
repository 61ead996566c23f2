from celery import shared_task
from django.conf import settings
from django.utils import timezone

from bandhu.backups import archive


@shared_task
def back_up() -> None:
    """Old ones go only after a success, so that a run of failures never leaves none."""
    if folder := settings.BACKUP_FOLDER:
        archive.back_up(folder)
        archive.delete_expired(folder, timezone.now())
