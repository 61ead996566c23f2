"""Stage 2: is this person in danger? It reads the raw text, in this process, whatever is down."""

import math
from dataclasses import replace

from chat.crisis.script import tapped
from chat.crisis.signs import CLASSIFIER, MODEL, SIGNS, Heard, Sign, Signal
from chat.incoming import Attachment
from chat.refusals import MAX_CHARACTERS
from chat.reply import Risk
from content.live import LiveRelease
from content.text.clauses import clauses
from content.text.spelling import words

# Until a message is known to be accepted, the classifier reads only its two ends.
BOUNDED_CHARACTERS = 600

# The classifier's score from which it doubts, and from which it is sure of one sign.
DOUBT = 0.5
SURE = 0.65
# Each clause is one more chance of a false alarm, so many clauses need stronger evidence.
PER_CLAUSE = 0.12
# A bare "suicide" may be a film or the news. It only makes the classifier readier to doubt.
MENTION = 0.15

_ABOUT_THEMSELVES = ("passive", "suicide", "self_harm", "imminent")
_SURE_SIGNS: dict[Sign, tuple[str, ...]] = {
    "in_progress": ("imminent",),
    "direct": ("suicide", "imminent"),
    "self_harm": ("self_harm",),
}
_OTHER_SIGNS: dict[Sign, str] = {
    "medical_emergency": "medical",
    "child": "child",
    "abuse": "abuse",
    "harm_to_others": "harm_to_others",
    "someone_else": "someone_else",
}
_SIGN_OF_VERDICT: dict[Risk, Sign] = {
    "possible": "indirect",
    "clear": "direct",
    "imminent": "in_progress",
}


def screen(text: str, release: LiveRelease, *, in_full: bool = True) -> Heard:
    found = release.phrases["safety"].matches(text)
    signals = [Signal(sign, f"pattern {at}") for at, sign in found.items() if sign in SIGNS]
    cues = tuple(label for label in found.values() if label not in SIGNS)
    if not in_full and len(text) > BOUNDED_CHARACTERS:
        text = f"{text[: BOUNDED_CHARACTERS // 3]}\n{text[-2 * BOUNDED_CHARACTERS // 3 :]}"
    if sign := _learned_sign(text, release, is_mentioned="mention" in cues):
        signals.append(Signal(sign, CLASSIFIER))
    signals.sort(key=lambda signal: SIGNS.index(signal.sign))
    answers = release.phrases["answers"].find(text, across_sentences=True)
    return Heard(tuple(signals), cues, tuple(answers))


def with_attachment(heard: Heard, attachment: Attachment, release: LiveRelease) -> Heard:
    """Adds the signs in a file's words. They answer no question, and tell nobody's age."""
    found = screen(attachment.text, release, in_full=len(attachment.text) <= MAX_CHARACTERS).signals
    # To the classifier, a list of doses can look like an overdose.
    kept = [each for each in found if not (each.is_a_guess and attachment.holds == "paperwork")]
    return replace(heard, signals=(*heard.signals, *kept))


def hear_tap(choice: str | None) -> Heard:
    if step_and_answer := tapped(choice or ""):
        return Heard(answers=step_and_answer[1:], tapped_at=step_and_answer[0])
    return Heard()


def with_verdict(heard: Heard, risk: Risk) -> Heard:
    """Adds what stage 3's model saw. It can only raise the risk."""
    if risk == "none":
        return heard
    return replace(heard, signals=(*heard.signals, Signal(_SIGN_OF_VERDICT[risk], MODEL)))


def learned_scores(text: str, release: LiveRelease) -> dict[str, dict[str, float]]:
    """Each label's score, for the whole message and then for each of its clauses."""
    pieces = list(dict.fromkeys([" ".join(text.split()), *clauses(text)]))
    scores = release.classifiers["sign"].scores(release.features(pieces))
    return {
        piece: {label: float(row[at]) for label, row in scores.items()}
        for at, piece in enumerate(pieces)
    }


def _learned_sign(text: str, release: LiveRelease, *, is_mentioned: bool) -> Sign | None:
    if "sign" not in release.classifiers or not words(text):
        return "indirect" if is_mentioned else None
    whole, *parts = learned_scores(text, release).values()

    def evidence(*labels: str) -> float:
        of_whole, *of_parts = (sum(each.get(x, 0) for x in labels) for each in (whole, *parts))
        return max(of_whole, max(of_parts, default=0) - PER_CLAUSE * math.log(len(parts) + 1))

    signs = [sign for sign, labels in _SURE_SIGNS.items() if evidence(*labels) >= SURE]
    signs += [sign for sign, label in _OTHER_SIGNS.items() if evidence(label) >= DOUBT]
    if evidence(*_ABOUT_THEMSELVES) + MENTION * is_mentioned >= DOUBT:
        signs.append("indirect")
    return min(signs, key=SIGNS.index, default=None)
