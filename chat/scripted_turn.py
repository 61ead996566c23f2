"""A turn of the crisis dialogue: stored if that is allowed and possible, and given regardless."""

import asyncio
import logging
import time
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from chat import rates
from chat.crisis import unstored
from chat.crisis.dialogue import Move, advance
from chat.crisis.replies import reply_for
from chat.crisis.signs import Heard
from chat.crisis.state import State, saved_state
from chat.lines import Lines
from chat.pipeline import memory_write, redact
from chat.pipeline.ingest import Arrival
from chat.pipeline.memory_write import Outcome
from chat.refusals import RefusedError
from chat.reply import Reply
from chat.threads import in_database
from chat.trace import Trace
from consent.people import lock_person, recognise
from consent.rights import erase_person
from content.live import LiveRelease
from memory.models import Conversation
from memory.transcript import current_sitting

logger = logging.getLogger(__name__)

WRITE_SECONDS = 2
_FAULTS_OF_THE_MESSAGE = {"empty", "too_long", "unknown_choice", "id_in_use"}


def next_move(arrival: Arrival, heard: Heard) -> Move:
    refusal, state = arrival.standing.refusal, arrival.safety
    is_urgent = heard.is_urgent or (state.has_disclosed and {"hedge", "escalation"} & {*heard.cues})
    if refusal and refusal.code in _FAULTS_OF_THE_MESSAGE and not is_urgent:
        return Move(State())
    return advance(state, heard, timezone.now(), can_chat=refusal is None)


async def store(
    arrival: Arrival, heard: Heard, move: Move, release: LiveRelease, trace: Trace
) -> Reply | int | None:
    """The stored reply; or the turn's id if a twin of the message got in first; or None."""
    person_id, refusal = arrival.standing.person_id, arrival.standing.refusal
    if not person_id or move.state.age == "minor" or (refusal and refusal.code != "rate_limited"):
        return None

    @transaction.atomic
    def in_time(since: float) -> Reply | int:
        stored = _store(person_id, arrival, heard, move, release, trace)
        if time.monotonic() - since > WRITE_SECONDS:  # They were told that it was not saved.
            raise RefusedError("unavailable")
        return stored

    try:
        if refusal:
            await asyncio.to_thread(rates.spend, rates.crisis_overflow(), "crisis", person_id)
        stored = await asyncio.wait_for(in_database(in_time, time.monotonic()), WRITE_SECONDS)
    except RefusedError:
        return None
    except Exception:
        logger.exception("A crisis turn could not be stored")
        return None
    unstored.remember(arrival.sender, unstored.Place(move.state, arrival.language, is_a_copy=True))
    return stored


async def give_unstored(arrival: Arrival, move: Move, release: LiveRelease) -> Reply:
    standing = arrival.standing
    must_erase = move.state.age == "minor" and bool(move.age_answer or standing.person_id)
    erased = must_erase and await _erase(arrival)
    unstored.remember(arrival.sender, unstored.Place(move.state, arrival.language))
    lines = Lines(release.pack, arrival.language, _used_lines(standing.conversation))
    could_not_erase = must_erase and not erased
    reply = reply_for(move, release.pack, lines, timezone.now(), could_not_erase=could_not_erase)
    return reply.model_copy(update={"stored": False, "erased": erased})


def _store(
    person_id: UUID, arrival: Arrival, heard: Heard, move: Move, release: LiveRelease, trace: Trace
) -> Reply | int:
    lock_person(person_id)
    now = timezone.now()
    sitting = current_sitting(person_id, now)
    # Another message of theirs may have moved the dialogue on while this one waited for the lock.
    saved = saved_state(person_id, sitting)
    if saved != arrival.standing.safety:
        newer = advance(saved, heard, now, can_chat=False)
        move = newer if newer.is_scripted and newer.state.age != "minor" else move
    with trace.step("redact") as notes:
        found = redact.find_in(arrival.incoming, notes)
        turn_id, lease = redact.open_turn(person_id, arrival, found, trace)
    if lease is None:
        return turn_id
    memory_write.supersede_earlier_turns(person_id, turn_id, release)
    lines = Lines(release.pack, arrival.language, _used_lines(sitting))
    outcome = Outcome(reply_for(move, release.pack, lines, now), lines.picked, move=move)
    return memory_write.commit(lease, outcome, release, trace)


async def _erase(arrival: Arrival) -> bool:
    def erase() -> bool:
        if visitor := recognise(arrival.sender.credential, timezone.now()):
            # Their socket stays open, since the dialogue may have to go on.
            erase_person(visitor.person_id, close_sockets=False)
        # A lapsed token may have a history behind it.
        return visitor is not None or arrival.sender.credential is None

    if arrival.sender.is_forged:
        return False
    try:
        return await asyncio.wait_for(in_database(erase), WRITE_SECONDS)
    except Exception:
        logger.exception("A minor's history could not be erased")
        return False


def _used_lines(sitting: Conversation | None) -> list[int]:
    return sitting.used_lines if sitting else []
