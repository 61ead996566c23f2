"""Admitting a guest, recognising them again, and holding them still while their data is written."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef

from consent.models import ConsentEvent, CurrentConsent, Identity, Person, Purpose
from consent.notice import current_notice, notice_version

# Activity is recorded no more finely than this, which spares most requests a write.
ACTIVITY_GRAIN = timedelta(minutes=1)


class PersonGoneError(Exception):
    """The person was erased while work for them was under way."""


@dataclass(frozen=True)
class Visitor:
    person_id: UUID
    has_consented: bool


def _hash(token: str) -> str:
    # The token is 256 random bits, so a fast hash is as hard to reverse as a slow one.
    return hashlib.sha256(token.encode()).hexdigest()


@transaction.atomic
def admit_guest(*, source: str) -> str:
    """Create a person who has agreed to the current notice. Returns their cookie's token."""
    token = secrets.token_urlsafe(32)
    person = Person.objects.create()
    person.identities.create(kind=Identity.Kind.COOKIE, secret_hash=_hash(token))
    grant_service_consent(person.id, source=source)
    return token


def grant_service_consent(person_id: UUID, *, source: str) -> None:
    ConsentEvent.objects.create(
        person_id=person_id,
        purpose_id=Purpose.SERVICE,
        action=ConsentEvent.Action.GRANTED,
        notice=current_notice(),
        source=source,
    )


def recognise(token: str | None, now: datetime) -> Visitor | None:
    """Whose cookie this is, noting that they were active. An unknown or lapsed one is nobody's."""
    if not token:
        return None
    consent = CurrentConsent.objects.filter(
        person=OuterRef("person"),
        purpose=Purpose.SERVICE,
        action=ConsentEvent.Action.GRANTED,
        notice=notice_version(),
    )
    identity = (
        Identity.objects.filter(
            kind=Identity.Kind.COOKIE,
            secret_hash=_hash(token),
            last_used_at__gt=now - timedelta(days=settings.GUEST_DAYS),
        )
        .annotate(has_consented=Exists(consent))
        .first()
    )
    if identity is None:
        return None
    if now - identity.last_used_at > ACTIVITY_GRAIN:
        Person.objects.filter(id=identity.person_id).update(last_active_at=now)
        Identity.objects.filter(id=identity.id).update(last_used_at=now)
    return Visitor(identity.person_id, identity.has_consented)


def lock_person(person_id: UUID) -> None:
    """Start every write of a person's data with this. It orders their writes and their erasure."""
    if not Person.objects.select_for_update().filter(id=person_id).values_list("id"):
        raise PersonGoneError
