"""The privacy notice. Its version follows from what it says, so showing it needs no database."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from consent.models import Notice, Purpose
from inference.providers import LANGUAGES

_THIS_MACHINE = {"localhost", "127.0.0.1", "[::1]"}


@dataclass(frozen=True)
class _Facts:
    # Each outside provider's host and region.
    providers: tuple[tuple[str, str], ...]
    guest_days: int
    registered_days: int


def notice_paragraphs(purpose: str = Purpose.SERVICE) -> list[str]:
    """In the active language."""
    return _paragraphs(_facts())[purpose]


def notice_version() -> str:
    return _version(_facts())


def current_notice() -> Notice:
    text = _in_every_language(_facts())
    return Notice.objects.get_or_create(version=notice_version(), defaults={"text": text})[0]


def _facts() -> _Facts:
    # A provider on loopback that has a region is a tunnel or a gateway to somewhere else.
    outside = {
        (str(provider.url.host), provider.region)
        for provider in settings.PROVIDERS
        if provider.region or provider.url.host not in _THIS_MACHINE
    }
    return _Facts(tuple(sorted(outside)), settings.GUEST_DAYS, settings.REGISTERED_DAYS)


def _paragraphs(facts: _Facts) -> dict[str, list[str]]:
    service = [
        _("Bandhu is an AI, not a therapist."),
        _("Nobody reads this chat live, and nobody will be contacted."),
        _(
            "Your messages are stored encrypted, with a note of their mood and topic, until "
            "%(days)s days after your last visit (%(longer)s if you choose to keep your history). "
            "You can delete them at any time."
        )
        % {"days": facts.guest_days, "longer": facts.registered_days},
        _("So is anything that you create, and a short summary, which you can switch off."),
    ]
    if facts.providers:
        unstated = _("region not stated")
        hosts = ", ".join(f"{host} ({region or unstated})" for host, region in facts.providers)
        service.append(
            _(
                "To write and check replies, your messages go to %(hosts)s. Names and numbers "
                "that Bandhu recognises are swapped first."
            )
            % {"hosts": hosts}
        )
    research = _(
        "Researchers and reviewers may read your conversations, with the names and numbers that "
        "Bandhu recognises swapped, to study and improve it. Your story could still identify you. "
        "This is optional, and you can stop at any time."
    )
    return {Purpose.SERVICE: service, Purpose.RESEARCH: [research]}


def _in_every_language(facts: _Facts) -> dict[str, dict[str, list[str]]]:
    text = {}
    for language in LANGUAGES:
        with translation.override(language):
            text[str(language)] = _paragraphs(facts)
    return text


@cache
def _version(facts: _Facts) -> str:
    text = json.dumps(_in_every_language(facts))
    return f"n-{hashlib.sha256(text.encode()).hexdigest()[:12]}"
