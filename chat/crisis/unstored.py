"""The dialogue's place for someone whose turns are not stored. It is in this process's memory."""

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


def recall(sender: Sender) -> tuple[State, Language] | None:
    held: tuple[State, Language] | None = _dialogues.get(_key(sender)) if sender.seat else None
    return held


def remember(sender: Sender, state: State, language: Language) -> None:
    if sender.seat:
        _dialogues.set(_key(sender), (state, language))


def forget(sender: Sender) -> None:
    _dialogues.delete(_key(sender))


def _key(sender: Sender) -> str:
    return salted_hmac("unstored", sender.seat or "", algorithm="sha256").hexdigest()
