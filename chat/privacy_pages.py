"""What is held about the visitor, and their say over it."""

from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.timezone import localtime
from django.views.decorators.http import require_POST, require_safe

from chat import consenting
from chat.own_pages import for_anyone, for_visitor
from chat.plan_page import PlanForm
from chat.refusals import RefusedError
from consent.choices import consents_of, given_by
from consent.cookie import clear_cookie
from consent.models import Purpose
from consent.notice import notice_paragraphs, notice_version
from consent.people import Visitor
from consent.rights import erase_person, export_person
from memory.conversations import conversations_of, delete_conversation

_LAID_OUT = ("conversations", "safety_plan", "creations")


@require_safe
@for_anyone
def privacy(request: HttpRequest, visitor: Visitor | None) -> HttpResponse:
    context = {
        "visitor": visitor,
        "notice": notice_paragraphs(),
        "research_notice": notice_paragraphs(Purpose.RESEARCH),
        "notice_version": notice_version(),
        "step_days": settings.STEP_DAYS,
        "contact": settings.PRIVACY_CONTACT,
        "consents": visitor and consents_of(visitor.person_id),
        "research": visitor
        and given_by(visitor.person_id).filter(purpose=Purpose.RESEARCH).first(),
        "conversations": visitor and conversations_of(visitor.person_id),
    }
    return render(request, "chat/privacy.html", context)


@require_safe
@for_visitor
def readable_export(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    held = export_person(visitor.person_id)
    parts = PlanForm.base_fields.items()
    plan = [(field.label, words) for part, field in parts if (words := held["safety_plan"][part])]
    # Whatever has no layout of its own is still shown, so the page can never leave a section out.
    rest = {name: each for name, each in held.items() if name not in _LAID_OUT}
    conversations = [
        each | {"notes": _outline({"check_ins": each["check_ins"], "safety": each["safety"]})}
        for each in held["conversations"]
    ]
    context = {"conversations": conversations, "plan": plan, "rest": _outline(rest)}
    context["creations"] = held["creations"]
    return render(request, "chat/export.html", context)


@require_POST
@for_visitor
def consent(request: HttpRequest, visitor: Visitor, purpose: str) -> HttpResponse:
    granted = request.POST.get("granted") == "yes"
    consenting.choose(
        visitor,
        purpose,
        granted=granted,
        agreed_to=request.POST.get("notice_version", ""),
        source="web",
        include_earlier=request.POST.get("include_earlier") == "yes",
    )
    return redirect("about_you" if granted and purpose == Purpose.RESEARCH else "privacy")


@require_POST
@for_visitor
def delete_one(request: HttpRequest, visitor: Visitor, conversation_id: UUID) -> HttpResponse:
    if not delete_conversation(visitor.person_id, conversation_id):
        raise RefusedError("not_found")
    return redirect("privacy")


@require_POST
@for_visitor
def delete_everything(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    erase_person(visitor.person_id)
    response = redirect(f"{reverse('help')}?for=erased")
    clear_cookie(response)
    return response


def _outline(held: dict[str, object]) -> list[object]:
    """Nested lists, as the `unordered_list` filter takes them."""
    outline: list[object] = []
    for name, value in held.items():
        label = name.replace("_", " ")
        if isinstance(value, list | dict):
            parts = value.items() if isinstance(value, dict) else enumerate(value, 1)
            outline += [label, _outline({str(key): each for key, each in parts})] if value else []
        elif isinstance(value, datetime):
            outline.append(f"{label}: {localtime(value):%d-%m-%Y, %H:%M}")
        elif value not in (None, ""):
            outline.append(f"{label}: {value}")
    return outline
