from typing import Any
from uuid import UUID

from consent.models import ConsentEvent, CurrentConsent, Identity, Person

MODELS = (Person, Identity, ConsentEvent, CurrentConsent)


def export(person_id: UUID) -> dict[str, Any]:
    person = Person.objects.get(id=person_id)
    events = person.consent_events.order_by("id")
    return {
        "person": {"created_at": person.created_at, "last_active_at": person.last_active_at},
        "identities": list(person.identities.values("kind", "created_at", "last_used_at")),
        "consent": list(events.values("purpose", "action", "notice", "source", "occurred_at")),
    }
