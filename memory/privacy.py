from typing import Any
from uuid import UUID

from memory.models import CheckIn, Conversation, DataKey, Message, SafetyPlan, VaultEntry
from memory.safety_plan import read_plan
from memory.transcript import Reader

MODELS = (Conversation, Message, CheckIn, DataKey, VaultEntry, SafetyPlan)
_FACTS = ("created_at", "mood", "emotion", "theme", "intensity", "offer_key", "offer_outcome")


def export(person_id: UUID) -> dict[str, Any]:
    """The vault's values are not listed apart: they are restored into the messages."""
    reader = Reader()

    def as_typed(message: Message) -> dict[str, Any]:
        text, details = reader.read(message)
        return {"role": message.role, "text": text, "created_at": message.created_at, **details}

    conversations = Conversation.objects.filter(person=person_id).order_by("started_at")
    return {
        "conversations": [
            {
                "id": conversation.id,
                "started_at": conversation.started_at,
                "language": conversation.language,
                "safety": conversation.safety,
                "messages": [as_typed(each) for each in conversation.messages.order_by("seq")],
                "check_ins": list(conversation.check_ins.order_by("id").values(*_FACTS)),
            }
            for conversation in conversations
        ],
        "safety_plan": read_plan(person_id).model_dump(),
    }
