"""Between stages 2 and 3: swap identifiers, store the message, and open the run."""

import logging
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from chat import history
from chat.leases import Lease, start_run
from chat.models import Turn
from chat.pipeline.ingest import Arrival
from chat.refusals import RefusedError
from chat.trace import Notes
from consent.people import lock_consenting_person
from memory.models import Message
from memory.redactor import find_identifiers
from memory.redactor.spans import Span
from memory.transcript import Body, append_message, current_sitting, start_sitting
from memory.vault import Vault

logger = logging.getLogger(__name__)


def identifiers_in(text: str, notes: Notes) -> list[Span]:
    """If the redactor fails, the whole text goes to the vault, and to no provider."""
    try:
        found = find_identifiers(text)
    except Exception:
        logger.exception("The redactor failed")
        notes.verdict = "withheld"
        return [Span(0, len(text), "whole")]
    notes.verdict = f"{len(found)}_swapped"
    return found


def open_turn(
    person_id: UUID, arrival: Arrival, identifiers: list[Span]
) -> tuple[int, Lease | None]:
    """The turn's id and its lease. There is no lease if a twin of this message got in first."""
    incoming, language = arrival.incoming, arrival.language
    is_withheld = any(span.kind == "whole" for span in identifiers)
    with transaction.atomic():
        lock_consenting_person(person_id)
        if twin := history.turns_of(person_id).filter(client_id=incoming.id).first():
            if not history.is_resend(twin, incoming):
                raise RefusedError("id_in_use")
            return twin.id, None
        now = timezone.now()
        conversation = current_sitting(person_id, now) or start_sitting(person_id, language, now)
        conversation.language = language
        conversation.safety = conversation.safety or arrival.standing.safety.as_json()
        message = append_message(
            conversation,
            Message.Role.USER,
            Body(
                Vault.of(conversation.id).conceal(arrival.words, identifiers),
                incoming.tap,
                is_withheld,
            ),
            language=language,
            platform=arrival.sender.platform,
            now=now,
        )
        turn = Turn.objects.create(person_id=person_id, client_id=incoming.id, message=message)
        return turn.id, start_run(turn)
