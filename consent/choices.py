"""Giving and withdrawing consent."""

from uuid import UUID

from django.db import transaction

from consent.hooks import call_hooks
from consent.log import in_force, record
from consent.models import ConsentEvent, CurrentConsent, Purpose
from consent.people import lock_person

PURPOSES = (Purpose.SERVICE, Purpose.RESEARCH)


def consents_of(person_id: UUID) -> dict[str, bool]:
    return {purpose: in_force(purpose).filter(person=person_id).exists() for purpose in PURPOSES}


@transaction.atomic
def grant(person_id: UUID, purpose: str, *, source: str) -> None:
    lock_person(person_id)
    if not consents_of(person_id)[purpose]:
        record(person_id, purpose, granted=True, source=source)


@transaction.atomic
def withdraw(person_id: UUID, purpose: str, *, source: str) -> None:
    """Withdrawing from the service withdraws from research too, and stops work under way."""
    lock_person(person_id)
    given = CurrentConsent.objects.filter(person=person_id, action=ConsentEvent.Action.GRANTED)
    for each in list(given.values_list("purpose", flat=True)):
        if purpose in {each, Purpose.SERVICE}:
            record(person_id, each, granted=False, source=source)
    if purpose == Purpose.SERVICE:
        call_hooks("stop", person_id)
