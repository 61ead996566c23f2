"""Puts a move of the dialogue into words, buttons and helplines."""

from datetime import datetime

from django.urls import reverse
from django.utils import translation

from chat.crisis.dialogue import Move
from chat.crisis.script import AGE, OPENINGS, STEPS, Concern, answers_with_buttons, choice_id
from chat.lines import Lines
from chat.reply import Choice, Link, Reply
from content.helplines import Need, helplines_for
from content.pack import Pack

_NEED_OF: dict[Concern, Need] = {"abuse": "women", "child": "child", "medical": "emergency"}


def reply_for(
    move: Move, pack: Pack, lines: Lines, now: datetime, *, could_not_erase: bool = False
) -> Reply:
    state, here = move.state, move.state.here
    question = AGE if state.age == "asking" else state.step
    shows_all = move.shows_card or move.age_answer == "young"
    with translation.override(lines.language):
        helplines = helplines_for(_needs(move), pack.counsellors, now)
    if not shows_all:
        helplines = helplines[:1] if here or state.age == "minor" else []
    plan = Link(label=lines.label("safety_plan"), url=reverse("plan"))
    return Reply(
        text=" ".join(lines.pick(f"crisis.{key}") for key in _keys(move, could_not_erase)),
        language=lines.language,
        route="crisis" if here else "companion",
        risk=here.risk if here else "none",
        choices=[
            Choice(id=choice_id(question, answer), label=lines.label(answer))
            for answer in answers_with_buttons(question)
        ],
        helplines=helplines,
        show_helplines=bool(helplines) and (shows_all or not here or here.risk == "possible"),
        links=[plan] if question == "safety_plan" else [],
    )


def _keys(move: Move, could_not_erase: bool) -> list[str]:
    state = move.state
    if state.age == "asking":
        return ["age_in_crisis" if state.here else AGE]
    words = "young_goodbye" if state.age == "minor" and not state.here else state.step
    preface = move.age_answer and ("young_not_erased" if could_not_erase else move.age_answer)
    return [*filter(None, [preface]), words or "adult_go_on"]


def _needs(move: Move) -> list[Need]:
    state, here = move.state, move.state.here
    needs: list[Need] = ["emergency"] if here and here.risk == "imminent" else []
    if state.age in {"due", "asking", "minor"}:
        needs.append("child")
    if here and here.concern in _NEED_OF:
        needs.append(_NEED_OF[here.concern])
    waiting = (_NEED_OF[STEPS[OPENINGS[sign]].concern] for sign in state.waiting)
    return [*needs, "distress", *waiting, "emergency"]
