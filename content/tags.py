"""The closed vocabularies that content, classifiers and check-ins share."""

from typing import Literal, get_args

HardFeeling = Literal[
    "sad", "anxious", "stressed", "angry", "lonely", "ashamed", "tired", "numb", "hurt", "confused"
]
Emotion = Literal[HardFeeling, "happy", "calm"]
Theme = Literal[
    "exams",
    "work",
    "money",
    "family",
    "marriage_pressure",
    "love",
    "friends",
    "loneliness",
    "grief",
    "health",
    "sleep",
    "caregiving",
    "identity",
    "self_worth",
    "future",
    "homesickness",
]
Redirect = Literal[
    "redirect-document", "redirect-medication", "redirect-disorder", "redirect-medical"
]
Audience = Literal["everyone", "women", "children"]

HARD_FEELINGS: tuple[HardFeeling, ...] = get_args(HardFeeling)
EMOTIONS: tuple[Emotion, ...] = get_args(Emotion)
THEMES: tuple[Theme, ...] = get_args(Theme)
REDIRECTS: tuple[Redirect, ...] = get_args(Redirect)
