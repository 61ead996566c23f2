"""A person's conversations, as things to list and delete."""

from typing import Any
from uuid import UUID

from django.db import transaction

from consent.people import lock_person
from memory.models import Conversation


def conversations_of(person_id: UUID) -> list[dict[str, Any]]:
    own = Conversation.objects.filter(person=person_id).order_by("-started_at")
    return list(map(dict, own.values("id", "started_at", "last_message_at", "message_count")))


@transaction.atomic
def delete_conversation(person_id: UUID, conversation_id: UUID) -> bool:
    """Its messages, check-ins, runs, identifiers and key go with it. False if it is not theirs."""
    lock_person(person_id)
    return Conversation.objects.filter(person=person_id, id=conversation_id).delete()[0] > 0
