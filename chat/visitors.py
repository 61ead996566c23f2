"""Who is behind an HTTP request, for the pages and the API alike."""

from collections.abc import Mapping

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from chat import rates
from chat.address import client_address
from chat.refusals import RefusedError
from consent.cookie import COOKIE_NAME
from consent.notice import notice_version
from consent.people import Visitor, admit_guest, grant_service_consent, recognise


def visitor_of(request: HttpRequest) -> Visitor | None:
    return recognise(request.COOKIES.get(COOKIE_NAME), timezone.now())


def seat_of(cookies: Mapping[str, str]) -> str | None:
    return cookies.get(COOKIE_NAME) or cookies.get(settings.CSRF_COOKIE_NAME)


def address_of(request: HttpRequest) -> str:
    forwarded = request.headers.get("X-Forwarded-For", "")
    return client_address(request.META.get("REMOTE_ADDR", ""), forwarded)


def welcome(request: HttpRequest, *, adult: bool, agreed_to: str, source: str) -> str:
    """Record consent and return the cookie's token. Someone known already stays the same person."""
    if not adult:
        raise RefusedError("not_adult")
    if agreed_to != notice_version():
        raise RefusedError("stale_notice")
    if visitor := visitor_of(request):
        if not visitor.has_consented:
            grant_service_consent(visitor.person_id, source=source)
        return request.COOKIES[COOKIE_NAME]
    rates.spend(settings.RATE_ADDRESS, "new-guest", address_of(request))
    return admit_guest(source=source)
