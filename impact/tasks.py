from celery import shared_task
from django.utils import timezone


@shared_task
def settle_footprints() -> None:
    from impact import metering, totals  # ecologits is slow to import, and only a worker needs it.

    metering.read_meters(timezone.now())
    totals.settle_pending(timezone.now(), metering.metered_nodes())
