from celery import shared_task
from django.utils import timezone

from consent import ledger, retention, rights


@shared_task
def apply_retention() -> None:
    retention.apply_retention(timezone.now())


@shared_task
def delete_firebase_users() -> None:
    rights.delete_firebase_users()


@shared_task
def copy_to_ledger() -> None:
    ledger.copy_waiting()
