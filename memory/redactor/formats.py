"""Identifiers that have a format: numbers, addresses with an @, and PAN."""

import unicodedata
from collections.abc import Iterator

import phonenumbers
import regex
from stdnum import luhn
from stdnum.in_ import aadhaar

from memory.redactor.spans import Kind, Span

# Eight digits or more, in any script, however they are grouped.
_LONG_NUMBER = regex.compile(r"[+(]{0,2}\d(?:[\p{Zs}\p{Pd}\p{Cf}.()]{0,3}\d){7,}")
_DATE_OR_RANGE = regex.compile(
    r"\d{1,2}([-.])\d{1,2}\1\d{4}|\d{4}([-.])\d{1,2}\2\d{1,2}"
    r"|(?:19|20)\d\d ?\p{Pd} ?(?:19|20)\d\d|\d{1,3}000 ?\p{Pd} ?\d{1,3}000"
)
_SPOKEN_DIGIT = (
    "zero|oh|one|two|three|four|five|six|seven|eight|nine|double|triple"
    "|shunya|ek|do|teen|chaa?r|paa?nch|chh?eh?|saat|aath|nau"
    "|शून्य|ज़?ीरो|एक|दो|तीन|चार|पा[ँं]च|छह|छः|सात|आठ|नौ"
)
_DOT = r"(?:\.| ?[(\[ ]dot[)\] ] ?)"
_WRITTEN: list[tuple[Kind, regex.Pattern[str]]] = [
    (kind, regex.compile(pattern, regex.IGNORECASE))
    for kind, pattern in list[tuple[Kind, str]](
        [
            ("email", r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+"),
            ("email", rf"(?<![\w.+-])[\w.+-]++ ?[(\[ ]at[)\] ] ?[\w-]++{_DOT}(?:com|org|net|in)\b"),
            ("phone", rf"\b(?:(?:{_SPOKEN_DIGIT})[ ,-]+){{7,}}(?:{_SPOKEN_DIGIT})\b"),
            ("phone", r"\b[6-9]\d{4}[/_]\d{5}\b"),
            ("upi", r"(?<![\w.+-])[\w.+-]{2,}+@[a-z]{2,}\b"),
            ("handle", r"(?<![\w.@])@[a-z_][\w.]*\w"),
            # With no @, a username shows by an underscore, or by a dot and a digit.
            (
                "handle",
                r"(?<![\w.@/])(?=[\w.]*[a-z]{2})(?:[a-z\d.]*+_[\w.]*\w|[a-z]++(?:\.[a-z]++)++\d++)",
            ),
            ("handle", r"\b(?:instagram|facebook|linkedin|x|t|wa)\.(?:com|me)/[\w./-]*\w"),
            ("pan", r"\b[a-z]{3}[abcfghjlpt][a-z][ -]?\d{4}[ -]?[a-z]\b"),
            # PAN with a mistyped letter, a voter card and a passport.
            ("pan", r"\b(?:[a-z]{5}\d{4}[a-z]|[a-z]{3}\d{7}|[a-z]\d{7})\b"),
        ]
    )
]


def digits_of(text: str) -> str:
    return "".join(str(unicodedata.decimal(each)) for each in text if each.isdecimal())


def kind_of_number(digits: str) -> Kind:
    """A number that fails every check is still "number": a mistyped Aadhaar identifies too."""
    if len(digits) == 12 and aadhaar.is_valid(digits) and not digits.startswith("91"):
        return "aadhaar"
    if 13 <= len(digits) <= 19 and luhn.is_valid(digits):
        return "card"
    if 8 <= len(digits) <= 14 and phonenumbers.is_valid_number(phonenumbers.parse(digits, "IN")):
        return "phone"
    return "number"


def find_formatted(text: str) -> Iterator[Span]:
    for kind, pattern in _WRITTEN:
        yield from (Span(*match.span(), kind) for match in pattern.finditer(text))
    for match in _LONG_NUMBER.finditer(text):
        if not _DATE_OR_RANGE.fullmatch(match[0]):
            yield Span(*match.span(), kind_of_number(digits_of(match[0]).lstrip("0")))
