"""The shape of everything that one release holds."""

import hashlib
from typing import Literal

from pydantic import BaseModel, ConfigDict

from content.tags import Emotion, Redirect, Theme
from content.text.phrases import PhraseSet
from inference.providers import Language

EXCEPTION = "exception"


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Pattern(_Frozen):
    label: str
    language: Language
    pattern: str


class Example(_Frozen):
    """A text and its label for each classifier that learns from it."""

    language: Language
    text: str
    labels: dict[str, str]


class Entry(_Frozen):
    key: str
    category: str
    risk_tier: Literal["low", "medium"]
    tags: list[Emotion | Theme]
    citation: str
    text: dict[Language, str]


class Pack(_Frozen):
    clinically_reviewed: bool = False
    patterns: dict[str, list[Pattern]]
    examples: list[Example]
    # Interchangeable wordings, under a key such as "theme.exams.ask" or "crisis.clear".
    lines: dict[Language, dict[str, list[str]]]
    redirects: dict[Redirect, dict[Language, str]]
    entries: list[Entry]
    prompts: dict[str, str]

    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()

    def phrase_set(self, name: str) -> PhraseSet[str]:
        rows = self.patterns[name]
        return PhraseSet(
            [(row.label, row.language, row.pattern) for row in rows if row.label != EXCEPTION],
            [(row.language, row.pattern) for row in rows if row.label == EXCEPTION],
        )
