"""Words written outside the chat pass the safety gate and the limits as a message does."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar
from uuid import UUID

from django.utils import timezone

from chat.crisis import unstored
from chat.crisis.dialogue import Move, advance
from chat.crisis.replies import reply_for
from chat.crisis.signs import Heard
from chat.incoming import Sender
from chat.lines import Lines
from chat.pipeline.ingest import URGENT_SECONDS, USUAL_SECONDS, admit, dialogue_so_far
from chat.pipeline.safety_gate import BOUNDED_CHARACTERS, screen
from chat.referrals import count_referral
from chat.refusals import MAX_CHARACTERS, RefusedError, as_refusal
from chat.reply import Reply
from chat.threads import OUTAGES, in_database
from consent.people import PersonGoneError
from content import live
from content.text.language import detect_language
from inference.providers import Language

Result = TypeVar("Result")


async def past_the_gate(
    sender: Sender, text: str, work: Callable[[UUID, Reply | None], Awaitable[Result]]
) -> tuple[Result | None, Reply | None]:
    """The work's result, and any crisis reply. That is given even if the work is refused."""
    heard = await _hear(text, in_full=False)
    seconds = URGENT_SECONDS if heard.signals else USUAL_SECONDS
    state, language = await dialogue_so_far(sender, seconds), detect_language(text[:MAX_CHARACTERS])
    # These words answer no question, but an earlier disclosure still counts.
    state, language = state.but(step=""), language or sender.page_language
    help_ = _reply(move := advance(state, heard, timezone.now()), language)
    try:
        person_id = await asyncio.wait_for(in_database(admit, sender), seconds)
        if BOUNDED_CHARACTERS < len(text) <= MAX_CHARACTERS:
            move = advance(state, await _hear(text, in_full=True), timezone.now())
            help_ = _reply(move, language)
        if move.shows_card and (step := move.state.here):
            await in_database(count_referral, step.concern, step.risk, language)
        return await work(person_id, help_), help_
    except (RefusedError, PersonGoneError, *OUTAGES) as error:
        if help_ is None:
            raise as_refusal(error) from None
        return None, help_
    finally:
        if help_ and move.state.here:  # So that the chat takes the dialogue up from here.
            unstored.remember(sender, unstored.Place(move.state, language))


async def _hear(text: str, *, in_full: bool) -> Heard:
    heard = await asyncio.to_thread(lambda: screen(text, live.current(), in_full=in_full))
    return Heard(heard.signals, heard.cues)


def _reply(move: Move, language: Language) -> Reply | None:
    if not move.is_scripted:
        return None
    pack = live.current().pack
    reply = reply_for(move, pack, Lines(pack, language), timezone.now())
    return reply.model_copy(update={"stored": False})
