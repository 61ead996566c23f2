from celery import shared_task
from django.utils import timezone

from consent import retention, rights


@shared_task
def apply_retention() -> None:
    retention.apply_retention(timezone.now())


@shared_task
def delete_firebase_users() -> None:
    rights.delete_firebase_users()
