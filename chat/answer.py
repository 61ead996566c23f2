"""Stages 3 to 9: from a stored message to what will be said.

The model calls of stages 3, 7 and 8 run side by side, so a person waits for one and not three.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from django.utils import timezone

from chat import crisis
from chat.composer import compose
from chat.leases import Lease
from chat.lines import Lines
from chat.pipeline import classify, eligibility, generate, judgment, memory_read, retrieval
from chat.pipeline.classify import Reading
from chat.pipeline.memory_read import Sitting
from chat.pipeline.memory_write import Outcome
from chat.reply import Offer, Reply
from chat.taps import FOLLOW_UP_ANSWERS, follow_up_choices
from chat.threads import in_database
from chat.trace import Trace
from content.live import LiveRelease
from content.pack import Entry
from inference.providers import Language
from memory.models import CheckIn

# How long a checked sentence is held back for stage 3's verdict.
VERDICT_SECONDS = 1.5

Say = Callable[[str], Awaitable[None]]


@dataclass(frozen=True)
class _Scene:
    sitting: Sitting
    language: Language
    release: LiveRelease
    trace: Trace


async def answer(lease: Lease, release: LiveRelease, trace: Trace, say: Say) -> Outcome:
    with trace.step("memory_read"):
        sitting = await in_database(memory_read.read_sitting, lease)
    scene = _Scene(sitting, lease.language, release, trace)

    with trace.step("classify") as notes:
        how_it_went = _answer_about_offer(scene)
        local = await asyncio.to_thread(classify.read_locally, sitting, release, how_it_went)
        notes.verdict = local.verdict
    with trace.step("eligibility") as notes:
        follow_up = local.act in {None, "advice"} and eligibility.follow_up_is_due(
            sitting.check_ins, timezone.now()
        )
        may_offer = not follow_up and eligibility.may_offer(sitting.check_ins)
        notes.verdict = "follow_up" if follow_up else "may_offer" if may_offer else "rationed"

    async with asyncio.TaskGroup() as side_by_side:
        verdict = side_by_side.create_task(_refine(scene, local))
        entry = side_by_side.create_task(_entry_to_offer(scene, local, verdict, may_offer))
        draft = side_by_side.create_task(_draft(scene, local, verdict, say, may_ask=not follow_up))
        reading = await verdict
        if _rules_out_a_draft(reading):
            entry.cancel()
            draft.cancel()

    lines = Lines(release.pack, lease.language, sitting.conversation.used_lines)
    if reading.risk != "none":
        return Outcome(crisis.respond(reading.risk, lines), lines.picked, reading)
    if reading.redirect:
        text = release.pack.redirects[reading.redirect][lease.language]
        return Outcome(Reply(text=text, language=lease.language, route=reading.redirect))
    outcome = _acknowledge(scene, reading, lines, draft.result(), entry.result(), follow_up)
    offer = eligibility.open_offer(sitting.check_ins, timezone.now())
    if offer and (how_it_went or follow_up):
        return replace(outcome, offer_outcome=(offer.id, how_it_went or CheckIn.Outcome.ASKED))
    return outcome


def _rules_out_a_draft(reading: Reading) -> bool:
    return reading.risk != "none" or reading.redirect is not None


def _answer_about_offer(scene: _Scene) -> str | None:
    sitting = scene.sitting
    if not eligibility.open_offer(sitting.check_ins, timezone.now()):
        return None
    acts = [sitting.choice] if sitting.choice else classify.acts_in(sitting, scene.release)
    just_asked = sitting.choices_offered == list(FOLLOW_UP_ANSWERS)
    return eligibility.answer_about_offer(acts, just_asked=just_asked)


async def _refine(scene: _Scene, local: Reading) -> Reading:
    with scene.trace.step("classify_by_model") as notes:
        reading = await classify.refine(local, scene.sitting, scene.language, scene.release, notes)
        notes.verdict = reading.verdict if reading.risk == "none" else f"risk_{reading.risk}"
        return reading


async def _entry_to_offer(
    scene: _Scene, local: Reading, verdict: asyncio.Task[Reading], may_offer: bool
) -> Entry | None:
    sitting, entries = scene.sitting, []
    # A head start on the local reading; only if that sees no need is the model's awaited.
    reading = local if judgment.offer_would_fit(local, sitting) else await asyncio.shield(verdict)
    with scene.trace.step("retrieval") as notes:
        if may_offer and judgment.offer_would_fit(reading, sitting):
            offered = {check_in.offer_key for check_in in sitting.check_ins}
            entries = await in_database(
                retrieval.retrieve, reading, scene.language, scene.release, offered
            )
        notes.verdict = f"{len(entries)}_entries"
    with scene.trace.step("judgment") as notes:
        entry = await judgment.choose_entry(entries, sitting, scene.language, scene.release, notes)
        if not judgment.offer_would_fit(await asyncio.shield(verdict), sitting):
            entry = None
        notes.verdict = entry.key if entry else "quiet"
        return entry


async def _draft(
    scene: _Scene, local: Reading, verdict: asyncio.Task[Reading], say: Say, *, may_ask: bool
) -> str | None:
    if not generate.wants_draft(local):
        return None
    outbox: asyncio.Queue[str | None] = asyncio.Queue()
    vault = scene.sitting.vault
    async with asyncio.TaskGroup() as tasks:
        draft = tasks.create_task(
            generate.draft(
                scene.sitting,
                scene.language,
                scene.release,
                scene.trace,
                may_ask=may_ask,
                outbox=outbox,
            )
        )
        await asyncio.wait([verdict], timeout=VERDICT_SECONDS)
        while sentence := await outbox.get():
            if not (verdict.done() and _rules_out_a_draft(verdict.result())):
                await say(vault.reveal(vault.locate(sentence)))
    return draft.result()


def _acknowledge(
    scene: _Scene,
    reading: Reading,
    lines: Lines,
    draft: str | None,
    entry: Entry | None,
    follow_up: bool,
) -> Outcome:
    """The acknowledgment, and at most one quiet line."""
    sitting, language = scene.sitting, scene.language
    text = draft
    if text is None:
        with scene.trace.step("compose"):
            may_ask = not (entry or follow_up or sitting.conversation.wants_listening_only)
            text = compose(reading, sitting, lines, may_ask=may_ask)
    if follow_up:
        text = f"{text} {lines.pick('act.did_it_help')}"
    concealed = sitting.vault.locate(text) if draft else None
    reply = Reply(
        text=sitting.vault.reveal(concealed) if concealed else text,
        language=language,
        source="model" if draft else "library",
        offer=entry and Offer(key=entry.key, text=entry.text[language], citation=entry.citation),
        choices=follow_up_choices(language) if follow_up else [],
    )
    return Outcome(reply, lines.picked, reading, sitting.mood, concealed)
