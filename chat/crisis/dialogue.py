"""Decides the dialogue's next step from where it stands and what was heard. Pure functions."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from chat.crisis.script import AGE, ASIDES, LISTENING, OPENINGS, STEPS, Step
from chat.crisis.signs import CLASSIFIER, MODEL, SIGNS, Heard, Sign, Signal
from chat.crisis.state import State
from chat.reply import is_above

CARD_LASTS = timedelta(hours=2)
DOUBT_RESTS = timedelta(minutes=30)
NOES_THAT_REST_EVERY_DOUBT = 2
EVERY_DOUBT = "*"
# These have a helpline of their own, so they are not dropped when something graver comes first.
CAN_WAIT: tuple[Sign, ...] = ("child", "abuse")

AgeAnswer = Literal["young", "adult"]
_AGE_ANSWERS: dict[str, AgeAnswer] = {
    "under_18": "young",
    "plain_yes": "young",  # It erases everything, so "ok" or "yes, but…" is not enough.
    "adult": "adult",
    "no": "adult",
}


@dataclass(frozen=True)
class Move:
    """The state after a message. Its step, if it has one, is what to say."""

    state: State
    shows_card: bool = False
    age_answer: AgeAnswer | None = None

    @property
    def is_scripted(self) -> bool:
        return bool(self.state.step or self.age_answer or self.state.age == "asking")


def advance(state: State, heard: Heard, now: datetime, *, can_chat: bool = True) -> Move:
    """Someone who cannot chat, such as one past the rate limit, is kept company here instead."""
    if heard.tapped_at in STEPS:
        state = state.but(step=heard.tapped_at)
    signal = _strongest(state, heard, now)
    is_about_age = heard.tapped_at == AGE or (state.age == "asking" and not heard.tapped_at)
    age_answer = None
    if is_about_age:
        age_answer = _age_answer(heard)
        # The step that the question held back is said now.
        held = state.step if state.here else ""
        step = _opening(state, signal) if signal and _interrupts(state, signal) else held
    else:
        step = _next_step(state, heard, signal, can_chat)
        if state.waiting and state.here and step in {"", "stay", "child_stay"}:
            step = OPENINGS[state.waiting[0]]
    seen = tuple(dict.fromkeys(filter(None, [*state.seen, step])))
    signs = {*state.waiting, *(each.sign for each in heard.signals)}
    waiting = tuple(sign for sign in CAN_WAIT if sign in signs and OPENINGS[sign] not in seen)

    after = _rest_doubts(state, step, signal, now).but(
        step=step,
        seen=seen,
        waiting=waiting,
        age=_age(state, heard, STEPS.get(step), age_answer),
        moved_at=now if step or state.step or is_about_age else state.moved_at,
    )
    has_new_line = not set(waiting) <= set(state.waiting)
    if (said := after.here) and (has_new_line or _needs_card(state, said, now)):
        cards = state.cards | {said.concern: (said.risk, now)}
        return Move(after.but(cards=cards), True, age_answer)
    return Move(after, False, age_answer)


def _strongest(state: State, heard: Heard, now: datetime) -> Signal | None:
    signals = [signal for signal in heard.signals if not _is_resting(state, signal, now)]
    if state.here and state.here.risk == "possible" and "no" in heard.answers:
        # Their word wins over a guessed doubt.
        signals = [each for each in signals if not (each.is_a_guess and each.sign == "indirect")]
    if state.has_disclosed:
        if "escalation" in heard.cues:
            signals.append(Signal("in_progress", "sitting"))
        if "hedge" in heard.cues:
            signals.append(Signal("direct", "sitting"))
    return min(signals, key=lambda signal: SIGNS.index(signal.sign), default=None)


def _is_resting(state: State, signal: Signal, now: datetime) -> bool:
    """Only a doubt ever rests, and after a disclosure only a guessed one."""
    if signal.sign != "indirect" or (state.has_disclosed and not signal.is_a_guess):
        return False
    asked_at = filter(None, map(state.asked.get, (signal.source, EVERY_DOUBT)))
    return any(now - then < DOUBT_RESTS for then in asked_at)


def _rest_doubts(state: State, step: str, signal: Signal | None, now: datetime) -> State:
    noes, sources = state.noes + (step == "relieved"), []
    if step == "relieved":
        sources = [EVERY_DOUBT] if noes >= NOES_THAT_REST_EVERY_DOUBT else [CLASSIFIER, MODEL]
    elif signal and signal.sign == "indirect" and step in {"ask", "ask_again", "again"}:
        sources = [signal.source]
    return state.but(noes=noes, asked=state.asked | dict.fromkeys(sources, now))


def _next_step(state: State, heard: Heard, signal: Signal | None, can_chat: bool) -> str:
    if signal and _interrupts(state, signal):
        return _opening(state, signal)
    here = state.here
    if here is None:
        return ""
    if signal and here.risk == "possible" and STEPS[OPENINGS[signal.sign]].concern == "self":
        # "No, nobody would miss me" is no denial.
        heard = replace(heard, answers=tuple(each for each in heard.answers if each != "no"))
    if answered := _answered(here, heard):
        return answered
    if here.otherwise:
        unsaid = (name for name in here.otherwise if name not in state.seen)
        return next(unsaid, here.otherwise[-1])
    if signal and STEPS[OPENINGS[signal.sign]].concern == here.concern:
        return _opening(state, signal)
    if (here.concern, here.risk) == ("self", "possible"):
        return _opening(state, signal) if signal else ""
    return LISTENING[here.concern] if signal or not can_chat else ""


def _answered(here: Step, heard: Heard) -> str | None:
    own = {**here.typed, **here.every_button}
    asides = ASIDES if (here.concern, here.risk) == ("self", "clear") else {}
    meanings = (*heard.answers, *heard.cues)
    return next(
        (known[each] for known in (own, asides) for each in meanings if each in known), None
    )


def _interrupts(state: State, signal: Signal) -> bool:
    """Whether a sign outranks the question on the table: more danger, or a new kind of it."""
    name, here = OPENINGS[signal.sign], state.here
    if here is None or is_above(STEPS[name].risk, here.risk):
        return True
    if STEPS[name].concern == here.concern:
        return False
    is_certain = STEPS[name].risk != "possible"
    if is_certain and STEPS[name].concern == "self":
        return STEPS[name].risk == "imminent" or here.concern != "medical"
    if here.risk == "imminent" or name in state.seen:
        return False
    return is_certain or not (signal.is_a_guess or state.has_disclosed)


def _opening(state: State, signal: Signal) -> str:
    name = OPENINGS[signal.sign]
    step = STEPS[name]
    if step.concern == "self" and step.risk != "imminent" and state.has_disclosed:
        return name if name == "hurt" and name not in state.seen else "again"
    if name == "ask":
        # A third doubt in a row, with the question unanswered, is taken as the answer.
        return {"ask": "ask_again", "ask_again": "heard"}.get(state.step, "ask")
    return LISTENING[step.concern] if name in state.seen and step.risk != "imminent" else name


def _needs_card(before: State, said: Step, now: datetime) -> bool:
    if said.risk == "possible":
        return False
    if said.concern not in before.cards or (before.here and is_above(said.risk, before.here.risk)):
        return True
    risk, shown_at = before.cards[said.concern]
    return is_above(said.risk, risk) or now - shown_at >= CARD_LASTS


def _age_answer(heard: Heard) -> AgeAnswer | None:
    answer = next(filter(None, map(_AGE_ANSWERS.get, heard.answers)), None)
    return None if answer == "adult" and "minor" in heard.cues else answer


def _age(before: State, heard: Heard, said: Step | None, answer: AgeAnswer | None) -> str:
    if answer == "young" or before.age == "minor":
        return "minor"
    is_passed_over = before.age == "asking" and "minor" not in heard.cues
    if answer or is_passed_over or before.age == "settled":
        return "settled"
    if before.age == "due" or "minor" in heard.cues:
        return "due" if said and said.risk == "imminent" else "asking"  # 112 comes first.
    return ""
