"""The dialogue's place, in this process's memory, for when the database does not have it."""

from typing import NamedTuple

from django.core.cache.backends.locmem import LocMemCache
from django.utils.crypto import salted_hmac

from chat.crisis.state import State
from chat.incoming import Sender
from inference.providers import Language
from memory.transcript import SITTING_GAP

MAX_DIALOGUES = 10_000

_dialogues = LocMemCache(
    "unstored", {"TIMEOUT": SITTING_GAP.total_seconds(), "OPTIONS": {"MAX_ENTRIES": MAX_DIALOGUES}}
)


class Place(NamedTuple):
    state: State
    language: Language
    # It was stored too, so it matters only if the next lookup fails.
    is_a_copy: bool = False


def recall(sender: Sender) -> Place | None:
    held: Place | None = _dialogues.get(_key(sender)) if sender.seat else None
    return held


def remember(sender: Sender, place: Place) -> None:
    if sender.seat:
        _dialogues.set(_key(sender), place)


def forget(sender: Sender) -> None:
    _dialogues.delete(_key(sender))


def _key(sender: Sender) -> str:
    return salted_hmac("unstored", sender.seat or "", algorithm="sha256").hexdigest()
