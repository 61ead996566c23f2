"""The privacy notice. Its version follows from what it says, so showing it needs no database."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from consent.models import Notice
from inference.providers import LANGUAGES

_THIS_MACHINE = {"localhost", "127.0.0.1", "[::1]"}


def notice_paragraphs() -> list[str]:
    """The notice in the active language."""
    return _paragraphs(_outside_hosts(), settings.GUEST_DAYS)


def notice_version() -> str:
    return _version(_outside_hosts(), settings.GUEST_DAYS)


def current_notice() -> Notice:
    text = _in_every_language(_outside_hosts(), settings.GUEST_DAYS)
    return Notice.objects.get_or_create(version=notice_version(), defaults={"text": text})[0]


def _outside_hosts() -> tuple[str, ...]:
    return tuple(sorted({str(each.url.host) for each in settings.PROVIDERS} - _THIS_MACHINE))


def _paragraphs(hosts: Sequence[str], days: int) -> list[str]:
    paragraphs = [
        _("Bandhu is an AI, not a therapist."),
        _("Nobody reads this chat live, and nobody will be contacted."),
        _(
            "Your messages are stored encrypted, with a note of their mood and topic, until "
            "%(days)s days after your last visit. You can delete them at any time."
        )
        % {"days": days},
    ]
    if hosts:
        paragraphs.append(
            _(
                "To write replies, your messages go to %(hosts)s. Names and numbers that Bandhu "
                "recognises are swapped first."
            )
            % {"hosts": ", ".join(hosts)}
        )
    return paragraphs


def _in_every_language(hosts: Sequence[str], days: int) -> dict[str, list[str]]:
    text = {}
    for language in LANGUAGES:
        with translation.override(language):
            text[str(language)] = _paragraphs(hosts, days)
    return text


@cache
def _version(hosts: tuple[str, ...], days: int) -> str:
    text = json.dumps(_in_every_language(hosts, days))
    return f"n-{hashlib.sha256(text.encode()).hexdigest()[:12]}"
