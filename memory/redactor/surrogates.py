"""Invents what stands in for an identifier: plausible, in the same script, and nobody's."""

import secrets
import string
from collections.abc import Iterator
from itertools import count

from content.text.spelling import DEVANAGARI
from memory.redactor.formats import digits_of, kind_of_number
from memory.redactor.spans import Kind

# Names built from these halves suit any gender and are words in none of our languages, so a
# model is not misled and a reply's ordinary words are never mistaken for one.
_LATIN = (
    "gur har man jas nav sukh kul param bal amar tej inder".split(),
    "preet deep jeet meet jot leen".split(),
)
_DEVANAGARI = (
    "गुर हर मन जस नव सुख कुल परम बल अमर तेज इंदर".split(),
    "प्रीत दीप जीत मीत जोत लीन".split(),
)
_TO_DEVANAGARI_DIGITS = str.maketrans(string.digits, "०१२३४५६७८९")
_TRIES_AT_EACH_LENGTH = 20


def candidates(kind: Kind, value: str) -> Iterator[str]:
    """An endless supply, growing longer, for the vault to take the first unused one from."""
    for attempt in count():
        yield _invent(kind, value, extra=attempt // _TRIES_AT_EACH_LENGTH)


def _invent(kind: Kind, value: str, extra: int) -> str:
    match kind:
        case "name":
            return _name(_DEVANAGARI if DEVANAGARI.search(value) else _LATIN, extra).title()
        case "email":
            return f"{_name(_LATIN, extra)}{_digits(2)}@example.com"
        case "upi":
            return f"{_name(_LATIN, extra)}{_digits(2)}@okexample"
        case "handle":
            return f"@{_name(_LATIN, extra)}_{_digits(4)}"
        case "pan":
            # No real PAN has X for its fourth letter, the holder's type.
            return f"{_letters(3)}X{_letters(1)}{_digits(4)}{_letters(1)}"
        case "phone" | "aadhaar" | "card" | "number":
            number = _number_of_nobody(10 if kind == "phone" else min(len(digits_of(value)), 19))
            return number.translate(_TO_DEVANAGARI_DIGITS) if DEVANAGARI.search(value) else number


def _name(halves: tuple[list[str], list[str]], extra: int) -> str:
    beginnings, endings = halves
    return "".join(secrets.choice(each) for each in [*[beginnings] * (1 + extra), endings])


def _number_of_nobody(length: int) -> str:
    while True:
        number = "555" + _digits(max(length, 8) - 3)
        if kind_of_number(number) == "number":
            return number


def _digits(length: int) -> str:
    return "".join(secrets.choice(string.digits) for _ in range(length))


def _letters(length: int) -> str:
    return "".join(secrets.choice(string.ascii_uppercase) for _ in range(length))
