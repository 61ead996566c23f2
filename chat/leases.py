"""Who may finish a turn. Its lease is renewed while a process works, and lapses if that dies."""

from dataclasses import dataclass
from datetime import timedelta
from typing import cast
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now

from chat.history import stored_reply
from chat.models import Run, Turn
from chat.reply import Reply
from consent.choices import consents_of
from consent.hooks import call_hooks
from consent.models import Purpose
from consent.people import PersonGoneError, lock_person
from inference.providers import Language

LEASE = timedelta(seconds=8)


class LeaseLostError(Exception):
    """A crisis superseded the run, another process took it over, or the person was erased."""


@dataclass(frozen=True)
class Lease:
    run_id: int
    turn_id: int
    person_id: UUID
    language: Language
    traceparent: str


def start_run(turn: Turn) -> Lease:
    """The caller holds `lock_person`."""
    run = Run.objects.create(turn=turn, lease_expires_at=Now() + LEASE)
    return Lease(
        run.id, turn.id, turn.person_id, cast(Language, turn.message.language), turn.traceparent
    )


def renew(lease: Lease) -> None:
    if not running().filter(id=lease.run_id).update(lease_expires_at=Now() + LEASE):
        raise LeaseLostError


def running() -> QuerySet[Run]:
    return Run.objects.filter(status=Run.Status.RUNNING)


def unattended_turns() -> QuerySet[Turn]:
    leased = running().filter(turn=OuterRef("id"), lease_expires_at__gt=Now())
    return Turn.objects.filter(~Exists(leased), reply=None)


def reply_or_lease(turn_id: int) -> Reply | Lease | None:
    """The turn's reply; else its lease, if that has lapsed; else None, as someone is at work."""
    turn = Turn.objects.select_related("reply").filter(id=turn_id).first()
    if turn is None:
        raise PersonGoneError
    if turn.reply:
        return stored_reply(turn.reply)
    unattended = unattended_turns().filter(id=turn_id)
    if not unattended.exists():
        return None
    with transaction.atomic():
        lock_person(turn.person_id)
        if not unattended.exists():
            return None
        if not consents_of(turn.person_id)[Purpose.SERVICE]:  # The notice may name a new provider.
            call_hooks("stop", turn.person_id)
            return None
        running().filter(turn=turn).update(status=Run.Status.ABANDONED, ended_at=Now())
        return start_run(turn)
