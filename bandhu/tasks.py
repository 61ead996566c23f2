import logging

from celery import shared_task
from django.conf import settings
from django.utils import timezone

from bandhu.backups import BackupError, archive

logger = logging.getLogger(__name__)


@shared_task
def back_up() -> None:
    """Old ones go only after a success, so that a run of failures never leaves none."""
    if folder := settings.BACKUP_FOLDER:
        try:
            archive.back_up(folder)
        except (BackupError, OSError) as error:  # Their words, unlike others', quote nobody.
            logger.error("No backup was taken: %s", error)
            raise
        archive.delete_expired(folder, timezone.now())
