"""The API's bodies, other than a message and its reply."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field, StrictBool

from content.helplines import Helpline


class Notice(BaseModel):
    version: str
    purposes: list[str]
    text: list[str]
    research_text: list[str]


class Guest(BaseModel):
    adult: StrictBool
    notice_version: str = ""


class SignIn(BaseModel):
    recovery_phrase: str = Field(default="", max_length=500, repr=False)
    replace_guest: StrictBool = False


class RecoveryPhrase(BaseModel):
    recovery_phrase: str


class ConsentChoice(BaseModel):
    granted: StrictBool
    notice_version: str = ""


class Me(BaseModel):
    registered: bool
    consents: dict[str, bool]


class Conversation(BaseModel):
    id: UUID
    started_at: datetime
    last_message_at: datetime
    message_count: int


class Conversations(BaseModel):
    results: list[Conversation]


class PastMessage(BaseModel):
    """A person's message has the id they gave it. A reply also has the fields of a Reply."""

    id: UUID
    role: Literal["user", "assistant"]
    text: str
    created_at: datetime
    reply_to: UUID | None = None


class Thread(BaseModel):
    results: list[PastMessage]
    next: str | None


class Error(BaseModel):
    code: str
    detail: str
    helplines: list[Helpline]
    retry_after: int | None = None
