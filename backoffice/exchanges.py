"""The only way by which staff read a person's words. It never opens the vault."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction

from chat.models import Flag
from consent.log import research_consent_covering
from consent.models import Access
from consent.people import lock_person
from memory.transcript import read_body


@dataclass(frozen=True)
class Exchange:
    basis: str
    message: str
    reply: str
    rejected_draft: str
    # Only if the person shared it.
    risk: str | None
    at: datetime | None


@transaction.atomic
def read_exchange(flag: Flag, by: User) -> Exchange | None:
    """None unless the person allows it. The reading is logged."""
    turn = flag.turn
    lock_person(turn.person_id)
    is_shared = turn.flags.filter(is_shared=True).exists()
    consent = research_consent_covering(turn.person_id, turn.message.created_at)
    if not (turn.reply and (is_shared or consent.exists())):
        return None
    basis = "shared by the person" if is_shared else "research consent"
    Access.objects.create(
        person_id=turn.person_id, staff=by, what=f"Flagged reply {flag.id}", basis=basis
    )
    said, reply = read_body(turn.message), read_body(turn.reply)
    offer = reply.details.get("offer") or {}
    return Exchange(
        basis,
        "(Withheld, since it could not be redacted.)" if said.is_withheld else said.concealed.text,
        " ".join(filter(None, [reply.concealed.text, offer.get("text")])),
        reply.rejected_draft,
        risk=reply.details.get("risk") if is_shared else None,
        at=turn.message.created_at if is_shared else None,
    )
