"""Where a sitting's crisis dialogue stands. It is codes and times, never the person's words."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel, ConfigDict

from chat.crisis.script import STEPS, Concern, Step
from chat.crisis.signs import Sign
from chat.reply import Risk
from memory.models import Conversation


class State(BaseModel):
    model_config = ConfigDict(frozen=True)

    # What was last said; empty in ordinary chat.
    step: str = ""
    # Every step said so far, once each.
    seen: tuple[str, ...] = ()
    # Dangers that they spoke of while a graver one had the floor.
    waiting: tuple[Sign, ...] = ()
    # When each source of doubt was last asked about.
    asked: dict[str, datetime] = {}
    noes: int = 0
    # The last full card of helplines for each concern.
    cards: dict[Concern, tuple[Risk, datetime]] = {}
    age: Literal["", "due", "asking", "settled", "minor"] = ""
    moved_at: datetime | None = None

    @property
    def here(self) -> Step | None:
        return STEPS.get(self.step)

    @property
    def has_disclosed(self) -> bool:
        """Whether they have spoken of suicide or self-harm in this sitting."""
        said = (STEPS[name] for name in self.seen if name in STEPS)
        return any(step.concern == "self" and step.risk != "possible" for step in said)

    def but(self, **changes: Any) -> "State":
        return self.model_copy(update=changes)

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


def saved_state(person_id: UUID, sitting: Conversation | None) -> State:
    """A new sitting keeps only that their age was asked."""
    if sitting:
        return State.model_validate(sitting.safety)
    was_asked = Conversation.objects.filter(person=person_id, safety__age="settled").exists()
    return State(age="settled" if was_asked else "")
