"""People's names, by word lists and by the words around them."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import regex

from content.text.language import read_words
from content.text.spelling import WORD
from memory.redactor.spans import Span

# "My name is ...": what follows is a name whether or not a list knows it.
_INTRODUCTION = regex.compile(
    r"(?:\b(?:name is|name['’]s|named|mera naam|uska naam|unka naam)|(?:मेरा|उसका|उनका) नाम) +$",
    regex.IGNORECASE,
)
_NOT_A_NAME = frozenset(
    "not a an the on in at of so too after also nahi kya hai bhi to list kharab mat "
    "नहीं क्या है भी तो ख़राब खराब मत".split()
)
# "My sister ...": what follows is a name if it is capitalised, or can be one.
_RELATION = regex.compile(
    r"\b(?:sister|brother|friend|boss|manager|wife|husband|son|daughter|cousin|roommate|teacher"
    r"|boyfriend|girlfriend|partner|colleague|uncle|aunty?|mother|father|ex|bf|gf|dr|mr|mrs|ms"
    r"|behen|bhai|dost|saheli|beta|beti|pati|patni|biwi"
    r"|बहन|भाई|दोस्त|सहेली|बेटा|बेटी|पति|पत्नी|बॉस|डॉ)(?:(?<=dr|mr|mrs|ms|डॉ)\.|,| is)? +$",
    regex.IGNORECASE,
)
# "... ne kaha", "... didi": what comes before is someone.
_AGENT = regex.compile(r" +(?:ne|ji|didi|bhaiya|said|told|ने|जी|दीदी|भैया)\b", regex.IGNORECASE)
_CUE_CHARACTERS = 24


@cache
def word_list(name: str) -> frozenset[str]:
    return read_words(Path(__file__).with_name("words") / f"{name}.txt")


def find_names(text: str) -> Iterator[Span]:
    """Each word of a name is its own span, so "Asha" and "Asha Rao" stay the same person."""
    name_ended_at = None
    for match in WORD.finditer(text):
        follows_name = name_ended_at is not None and text[name_ended_at : match.start()] == " "
        if _is_name(text, match, follows_name=follows_name):
            name_ended_at = match.end()
            yield Span(*match.span(), "name")


def _is_name(text: str, match: regex.Match[str], *, follows_name: bool) -> bool:
    word, folded = match[0], match[0].casefold()
    if folded in word_list("given_names") or folded in word_list("surnames"):
        return True
    before = text[max(0, match.start() - _CUE_CHARACTERS) : match.start()]
    capitalised = word.istitle() and len(word) > 2
    if _INTRODUCTION.search(before):
        return folded not in _NOT_A_NAME
    if folded in word_list("ambiguous_names"):
        mid_sentence = before.rstrip()[-1:].isalpha()
        cued = _RELATION.search(before) or _AGENT.match(text, match.end())
        return bool(cued) or (capitalised and mid_sentence)
    return capitalised and (follows_name or bool(_RELATION.search(before)))
