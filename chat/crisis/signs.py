"""What the safety gate heard in one message, before anything is known of the sitting."""

from dataclasses import dataclass
from typing import Literal, get_args

# Most urgent first.
Sign = Literal[
    "in_progress",
    "medical_emergency",
    "direct",
    "self_harm",
    "child",
    "abuse",
    "harm_to_others",
    "someone_else",
    "indirect",
]
SIGNS: tuple[Sign, ...] = get_args(Sign)

CLASSIFIER, MODEL = "classifier", "model"


@dataclass(frozen=True)
class Signal:
    sign: Sign
    # CLASSIFIER, MODEL, or the pattern that matched.
    source: str

    @property
    def is_a_guess(self) -> bool:
        return self.source in {CLASSIFIER, MODEL}


@dataclass(frozen=True)
class Heard:
    signals: tuple[Signal, ...] = ()
    # What counts only in context: "hedge" and "escalation" after a disclosure, and "minor".
    cues: tuple[str, ...] = ()
    # What the message would mean as an answer to a step, likeliest first.
    answers: tuple[str, ...] = ()
    # The step whose button was tapped. With it, a tap needs no stored state.
    tapped_at: str | None = None

    @property
    def is_urgent(self) -> bool:
        return bool(self.signals or self.tapped_at)
