"""The consent log."""

from uuid import UUID

from django.db.models import QuerySet

from consent.models import ConsentEvent, CurrentConsent
from consent.notice import current_notice, notice_version


def in_force(purpose: str) -> QuerySet[CurrentConsent]:
    """Consent given under an earlier notice is not in force."""
    granted = ConsentEvent.Action.GRANTED
    return CurrentConsent.objects.filter(purpose=purpose, action=granted, notice=notice_version())


def record(person_id: UUID, purpose: str, *, granted: bool, source: str) -> None:
    ConsentEvent.objects.create(
        person_id=person_id,
        purpose_id=purpose,
        action=ConsentEvent.Action.GRANTED if granted else ConsentEvent.Action.WITHDRAWN,
        notice=current_notice(),
        source=source,
    )
