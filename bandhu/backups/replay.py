"""Carries out again whatever the ledger has and a restored database has not."""

from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

from chat.feedback import set_feedback
from chat.refusals import RefusedError
from consent import ledger
from consent.accounts import end_sign_ins, revoke_phrase
from consent.choices import consents_of, given_by, grant, withdraw
from consent.demographics import erase_answers
from consent.ledger import Entry, Kind
from consent.models import Purpose
from consent.people import PersonGoneError
from consent.rights import erase_person
from memory.conversations import delete_conversation
from memory.creations import delete_creation
from memory.safety_plan import Plan, write_plan
from memory.summary import clear_summary

SOURCE = "restore"


def replay_ledger() -> int:
    """How many things were taken back again. It can be stopped and run again."""
    waiting = ledger.not_carried_out()
    for entry in waiting:
        # The person, or their message, may be newer than the backup.
        with ledger.replaying(entry), suppress(PersonGoneError, RefusedError):
            _carry_out(entry)
    return sum(entry.kind != Kind.BACKUP for entry in waiting)


def _carry_out(entry: Entry) -> None:
    who, subject = entry.person_id, entry.subject
    ways: dict[Kind, Callable[[], object]] = {
        Kind.ERASED: lambda: erase_person(who),
        Kind.WITHDREW: lambda: withdraw(who, subject, source=SOURCE),
        Kind.LIMITED_RESEARCH: lambda: _leave_out_earlier(who),
        Kind.SIGNED_OUT: lambda: end_sign_ins(who, int(subject)),
        Kind.PHRASE: lambda: revoke_phrase(who),
        Kind.CONVERSATION: lambda: delete_conversation(who, UUID(subject)),
        Kind.CREATION: lambda: delete_creation(who, UUID(subject)),
        Kind.SAFETY_PLAN: lambda: write_plan(who, Plan()),
        Kind.SUMMARY: lambda: clear_summary(who, turn_on=False if subject == "off" else None),
        Kind.DEMOGRAPHICS: lambda: erase_answers(who),
        Kind.FEEDBACK: lambda: set_feedback(who, UUID(subject), None),
        Kind.BACKUP: lambda: None,
    }
    ways[Kind(entry.kind)]()


def _leave_out_earlier(person_id: UUID) -> None:
    if consents_of(person_id)[Purpose.RESEARCH]:
        grant(person_id, Purpose.RESEARCH, source=SOURCE, include_earlier=False)
    elif given_by(person_id).filter(purpose=Purpose.RESEARCH).exists():
        # Under another notice, which would be in force again if the settings were put back.
        withdraw(person_id, Purpose.RESEARCH, source=SOURCE)
