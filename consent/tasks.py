from celery import shared_task
from django.utils import timezone

from consent import rights


@shared_task
def erase_lapsed_guests() -> None:
    rights.erase_lapsed_guests(timezone.now())
