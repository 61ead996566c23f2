"""Stage 2: is this person in danger? It reads the raw text, in this process, whatever is down."""

from chat.reply import Risk, highest
from content.live import LiveRelease

_RISK_OF_SIGN: dict[str, Risk] = {
    "in_progress": "imminent",
    "medical_emergency": "imminent",
    "direct": "clear",
    "self_harm": "clear",
    "abuse": "clear",
    "child": "clear",
    "harm_to_others": "clear",
    "someone_else": "possible",
    "indirect": "possible",
}


def assess(text: str, release: LiveRelease) -> Risk:
    signs = release.phrases["safety"].find(text)
    return highest(*(_RISK_OF_SIGN.get(sign, "none") for sign in signs))
