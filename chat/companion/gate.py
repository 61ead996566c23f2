"""Words written outside the chat pass the safety gate and the limits as a message does."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from chat import rates
from chat.crisis import unstored
from chat.crisis.dialogue import Move, advance
from chat.crisis.replies import reply_for
from chat.crisis.state import State
from chat.incoming import Sender
from chat.lines import Lines
from chat.pipeline.ingest import URGENT_SECONDS, USUAL_SECONDS
from chat.pipeline.safety_gate import BOUNDED_CHARACTERS, screen
from chat.referrals import count_referral
from chat.refusals import MAX_CHARACTERS, RefusedError, as_refusal
from chat.reply import Reply
from chat.threads import OUTAGES, in_database
from consent.people import PersonGoneError, recognise
from content import live
from content.text.language import detect_language

Result = TypeVar("Result")


async def past_the_gate(
    sender: Sender, text: str, work: Callable[[UUID, Reply | None], Awaitable[Result]]
) -> tuple[Result | None, Reply | None]:
    """The work's result, and any crisis reply. That is given even if the work is refused."""
    move = await _hear(text, in_full=False)
    help_ = _reply(sender, text, move)
    try:
        person_id = await asyncio.wait_for(
            in_database(admit, sender), URGENT_SECONDS if help_ else USUAL_SECONDS
        )
        if BOUNDED_CHARACTERS < len(text) <= MAX_CHARACTERS:
            move = await _hear(text, in_full=True)
            help_ = _reply(sender, text, move)
        if help_ and move.shows_card and (step := move.state.here):
            await in_database(count_referral, step.concern, step.risk, help_.language)
        return await work(person_id, help_), help_
    except (RefusedError, PersonGoneError, *OUTAGES) as error:
        if help_ is None:
            raise as_refusal(error) from None
        return None, help_


def admit(sender: Sender) -> UUID:
    if sender.is_forged:
        raise RefusedError("csrf_failed")
    visitor = recognise(sender.credential, timezone.now())
    if not (visitor and visitor.has_consented):
        raise RefusedError("consent_required" if visitor else "not_authenticated")
    rates.spend(settings.RATE_PERSON, "person", visitor.person_id)
    rates.spend(settings.RATE_ADDRESS, "address", sender.address)
    return visitor.person_id


async def _hear(text: str, *, in_full: bool) -> Move:
    heard = await asyncio.to_thread(lambda: screen(text, live.current(), in_full=in_full))
    return advance(State(), heard, timezone.now())


def _reply(sender: Sender, text: str, move: Move) -> Reply | None:
    if not move.is_scripted:
        return None
    pack, language = (
        live.current().pack,
        detect_language(text[:MAX_CHARACTERS]) or sender.page_language,
    )
    if move.state.here:  # So that the chat takes the dialogue up from here.
        unstored.remember(sender, unstored.Place(move.state, language))
    reply = reply_for(move, pack, Lines(pack, language), timezone.now())
    return reply.model_copy(update={"stored": False})
