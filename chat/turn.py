"""A turn from end to end. The socket, the API and the sweep all come through here."""

import asyncio
import logging
from contextlib import nullcontext, suppress
from dataclasses import replace

from chat import leases, metrics, scripted_turn
from chat.answer import Say, answer
from chat.crisis import unstored
from chat.crisis.dialogue import Move
from chat.crisis.signs import Heard
from chat.incoming import Incoming, Sender
from chat.leases import Lease, LeaseLostError
from chat.lines import Lines
from chat.overload import Slot, give_way, going_first, slot_in_queue
from chat.pipeline import ingest, memory_read, memory_write, redact, safety_gate
from chat.pipeline.guardrail import sentences_of
from chat.pipeline.memory_read import Sitting
from chat.pipeline.memory_write import Outcome
from chat.refusals import RefusedError, as_refusal
from chat.reply import Reply
from chat.threads import OUTAGES, detach, in_database
from chat.trace import Trace
from consent.people import PersonGoneError
from content import live
from content.live import LiveRelease
from inference.providers import Language

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 2
POLL_SECONDS = 0.15


class Listener:
    """Hears how a turn is getting on. This one ignores it; the socket's passes it on."""

    async def accepted(self) -> None: ...

    async def sentence(self, text: str, language: Language) -> None: ...


async def take_turn(
    sender: Sender, incoming: Incoming, listener: Listener, trace: Trace | None = None
) -> Reply:
    """The reply, or RefusedError. The turn goes on to its end even if the caller is cancelled."""
    held = nullcontext(trace) if trace else Trace()  # Whoever brings a trace ends it.

    async def traced() -> Reply:
        async with held as entered:
            return await _counted_turn(sender, incoming, listener, entered)

    return await detach(traced())


async def _counted_turn(
    sender: Sender, incoming: Incoming, listener: Listener, trace: Trace
) -> Reply:
    try:
        reply = await _take_turn(sender, incoming, listener, trace)
    except (RefusedError, PersonGoneError, *OUTAGES) as error:
        refusal = as_refusal(error)
        metrics.REFUSALS.labels(refusal.code).inc()
        raise refusal from None
    if not reply.stored:  # A stored one is counted at its commit, however often it is resent.
        metrics.count_reply(reply)
    labels = reply.model_dump(include={"route", "risk", "source", "language"})
    trace.spans.describe("labels", {f"bandhu.{name}": label for name, label in labels.items()})
    return reply


async def _take_turn(sender: Sender, incoming: Incoming, listener: Listener, trace: Trace) -> Reply:
    release = await _live_release()
    heard = await _screen(incoming, release, trace, in_full=False)
    if not heard.is_urgent:
        await give_way()
    with going_first() if heard.is_urgent else nullcontext(), trace.step("ingest") as notes:
        arrival = await ingest.receive(sender, incoming, release.pack, urgent=heard.is_urgent)
        notes.verdict = arrival.language
    standing = arrival.standing
    if standing.resent_turn_id:
        await listener.accepted()
        return await finish_turn(standing.resent_turn_id, listener)
    if not standing.refusal and len(arrival.words) > safety_gate.BOUNDED_CHARACTERS:
        heard = await _screen(incoming, release, trace, in_full=True)

    move = scripted_turn.next_move(arrival, heard)
    if move.is_scripted:
        with going_first():
            stored = await scripted_turn.store(arrival, heard, move, release, trace)
        if stored is None:
            return await scripted_turn.give_unstored(arrival, move, release)
        await listener.accepted()
        return stored if isinstance(stored, Reply) else await finish_turn(stored, listener)
    if standing.refusal or not standing.person_id:
        raise standing.refusal or PersonGoneError
    if arrival.safety != standing.safety:
        unstored.remember(sender, unstored.Place(move.state, arrival.language))
    else:
        unstored.forget(sender)

    async with slot_in_queue() as slot:
        with trace.step("redact") as notes:
            found = await asyncio.to_thread(redact.find_in, incoming, notes)
            turn_id, lease = await in_database(
                redact.open_turn, standing.person_id, arrival, found, trace
            )
        await listener.accepted()
        if lease and (reply := await _run(lease, release, trace, listener, sender, slot)):
            return reply
    return await finish_turn(turn_id, listener)


async def _live_release() -> LiveRelease:
    release = live.current() if live.is_loaded() else await asyncio.to_thread(live.current)
    return release.for_one_turn()


async def _screen(
    incoming: Incoming, release: LiveRelease, trace: Trace, *, in_full: bool
) -> Heard:
    with trace.step("safety_gate") as notes:
        if incoming.text is None:
            heard = safety_gate.hear_tap(incoming.choice)
        else:
            heard = await asyncio.to_thread(
                safety_gate.screen, incoming.text, release, in_full=in_full
            )
        if incoming.attachment:
            heard = await asyncio.to_thread(
                safety_gate.with_attachment, heard, incoming.attachment, release
            )
        notes.verdict = heard.signals[0].sign if heard.signals else "none"
        return heard


async def finish_turn(turn_id: int, listener: Listener) -> Reply:
    """Wait for a stored turn's reply, and take the turn over if its process has died."""
    while True:
        found = await in_database(leases.reply_or_lease, turn_id)
        if isinstance(found, Lease):
            async with Trace("resume", found.traceparent) as trace:
                found = await _run(found, await _live_release(), trace, listener)
        if found:
            return found
        await asyncio.sleep(POLL_SECONDS)


async def _run(
    lease: Lease,
    release: LiveRelease,
    trace: Trace,
    listener: Listener,
    sender: Sender | None = None,
    slot: Slot | None = None,
) -> Reply | None:
    """Answer and commit. None if the lease was lost, and the reply is someone else's to write."""
    said = []

    async def say(sentence: str) -> None:
        await in_database(leases.renew, lease)  # Nothing more is said once a crisis has come in.
        said.append(sentence)
        await listener.sentence(sentence, lease.language)

    def keep_dialogue(move: Move | None, *, is_a_copy: bool) -> None:
        if sender and move and move.is_scripted:
            unstored.remember(sender, unstored.Place(move.state, lease.language, is_a_copy))

    outcome = await _answer_while_leased(lease, release, trace, say, sender, slot)
    if outcome is None:
        return None
    await give_way()
    try:
        reply = await in_database(memory_write.commit, lease, outcome, release, trace)
    except LeaseLostError:
        return None
    except OUTAGES:
        if outcome.reply.route != "crisis":
            raise
        keep_dialogue(outcome.move, is_a_copy=False)
        return outcome.reply.model_copy(update={"stored": False})
    keep_dialogue(outcome.move, is_a_copy=True)
    if not said and reply.route == "companion":
        for sentence in sentences_of(reply.text):
            await listener.sentence(sentence, lease.language)
    return reply


async def _answer_while_leased(
    lease: Lease,
    release: LiveRelease,
    trace: Trace,
    say: Say,
    sender: Sender | None,
    slot: Slot | None,
) -> Outcome | None:
    outcome = None
    try:
        async with asyncio.TaskGroup() as tasks:
            heartbeat = tasks.create_task(_keep_renewing(lease))
            sitting = await _sitting_in_its_turn(lease, trace, slot)
            if sender and (held := unstored.recall(sender)) and not held.is_a_copy:
                sitting = replace(sitting, has_unstored_risk=bool(held.state.seen))
            await give_way()
            outcome = await answer(sitting, lease.language, release, trace, say)
            heartbeat.cancel()
    except ExceptionGroup as errors:
        if errors.subgroup((LeaseLostError, PersonGoneError)):
            return None
        if errors.subgroup(OUTAGES):
            raise RefusedError("unavailable") from None
        # A turn that always failed would block every later turn of this person's.
        logger.exception("A turn failed, and gets an open acknowledgment")
        lines = Lines(release.pack, lease.language)
        return Outcome(Reply(text=lines.pick("open.reflect"), language=lease.language))
    return outcome


async def _sitting_in_its_turn(lease: Lease, trace: Trace, slot: Slot | None) -> Sitting:
    """A turn keeps its slot only while it has nothing to wait for."""
    while True:
        with trace.step("memory_read"):
            found = await in_database(memory_read.read_sitting, lease)
        is_shed = slot is not None and slot.is_shed
        if slot and not (is_shed and isinstance(found, Sitting)):
            slot.give_up()
        if isinstance(found, Sitting):
            return replace(found, is_shed=is_shed)
        await finish_turn(found, Listener())


async def _keep_renewing(lease: Lease) -> None:
    while True:
        await asyncio.sleep(HEARTBEAT_SECONDS)
        with suppress(*OUTAGES):
            await in_database(leases.renew, lease)
