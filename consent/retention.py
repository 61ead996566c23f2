"""Deletes whatever has had its time. docs/privacy.md has the table."""

import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q

from consent import ledger
from consent.files import sweep_orphans
from consent.hooks import call_hooks
from consent.models import Identity, Person, Tombstone
from consent.people import SHARED_PHONE_IDLE
from consent.rights import erase_person

logger = logging.getLogger(__name__)

BATCH = 500


def apply_retention(now: datetime) -> None:
    guests_before = now - timedelta(days=settings.GUEST_DAYS)
    has_lapsed = Q(registered_at=None, last_active_at__lt=guests_before) | Q(
        last_active_at__lt=now - timedelta(days=settings.REGISTERED_DAYS)
    )
    has_lapsed |= Q(
        registered_at=None, used_shared_phone=True, last_active_at__lt=now - SHARED_PHONE_IDLE
    )
    lapsed = Person.objects.filter(has_lapsed).order_by("id").values_list("id", flat=True)
    batch = list(lapsed[:BATCH])
    while batch:
        for person_id in batch:
            try:
                erase_person(person_id, has_lapsed)  # They may have come back meanwhile.
            except Exception:
                logger.exception("A lapsed person could not be erased")
        batch = list(lapsed.filter(id__gt=batch[-1])[:BATCH])
    Identity.objects.filter(kind=Identity.Kind.COOKIE, last_used_at__lt=guests_before).delete()
    Tombstone.objects.filter(lapses_at__lt=now).delete()
    call_hooks("expire", now)
    sweep_orphans(now)
    ledger.expire(now)
