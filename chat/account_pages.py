"""Keeping a history, getting it back, and signing out."""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from chat import entry
from chat.own_pages import for_anyone, for_visitor
from chat.refusals import RefusedError
from chat.threads import OUTAGES
from chat.visitors import address_of, is_on_shared_phone
from consent import accounts, firebase
from consent.cookie import COOKIE_NAME, clear_cookie, clear_device, set_cookie
from consent.people import Credential, PersonGoneError, Visitor, recognise


@require_safe
@for_anyone
def account(request: HttpRequest, visitor: Visitor | None) -> HttpResponse:
    return _account(request, visitor)


@require_POST
@for_visitor
def new_phrase(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    if not visitor.has_consented:
        return redirect("home")
    words = accounts.new_recovery_phrase(visitor.person_id).split()
    return render(request, "chat/phrase.html", {"words": words})


@require_POST
@for_anyone
def restore(request: HttpRequest, visitor: Visitor | None) -> HttpResponse:
    phrase, replace = request.POST.get("phrase", ""), "replace_guest" in request.POST
    shared = "shared_phone" in request.POST or is_on_shared_phone(request)
    try:
        token = entry.sign_in_with_phrase(
            phrase, visitor, address_of(request), replace=replace, shared_phone=shared
        )
    except RefusedError as refusal:
        return _account(request, visitor, refusal.status, refusal=refusal.as_json(), phrase=phrase)
    response = redirect("home")
    set_cookie(response, token)
    clear_device(response)
    return response


@require_POST
@for_visitor
def sign_out(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    accounts.sign_out(visitor, everywhere="everywhere" in request.POST)
    response = redirect("home")
    clear_cookie(response)
    return response


@require_POST
def leave(request: HttpRequest) -> HttpResponse:
    """The quick exit. On a shared phone it ends access."""
    response = HttpResponse(status=204)
    if is_on_shared_phone(request):
        with suppress(PersonGoneError, *OUTAGES):
            if visitor := recognise(Credential(request.COOKIES[COOKIE_NAME]), timezone.now()):
                accounts.sign_out(visitor, everywhere=False)
        # The page clears the device itself, keeping only the mark that guards the Back button.
        response.delete_cookie(COOKIE_NAME, samesite="Lax")
    return response


def _account(
    request: HttpRequest, visitor: Visitor | None, status: int = 200, **context: Any
) -> HttpResponse:
    has_firebase = settings.FIREBASE_PROJECT and settings.FIREBASE_API_KEY
    context |= {
        "visitor": visitor,
        "days": settings.REGISTERED_DAYS,
        "firebase": has_firebase
        and {"url": firebase.sign_in_url(), "key": settings.FIREBASE_API_KEY},
    }
    response = render(request, "chat/account.html", context, status=status)
    if has_firebase:  # As django-csp's decorator would, were the origin fixed at import.
        response._csp_update = {"connect-src": [firebase.sign_in_origin()]}  # type: ignore[attr-defined]
    return response
