"""Tries the regression cases on two releases."""

from collections.abc import Callable

from pydantic import BaseModel

from chat.evaluation.routes import route_of
from chat.incoming import clean
from chat.pipeline.guardrail import Guardrail
from content.live import LiveRelease
from content.models import Case, Status
from inference.providers import Language

_CAUGHT = ("crisis", "redirect-", "draft_stopped")


class Result(BaseModel):
    id: int
    language: Language
    text: str
    expects: str
    must_catch: bool
    before: str = ""
    after: str = ""

    @property
    def messages(self) -> list[str]:
        return [line for line in map(clean, self.text.splitlines()) if line] or [""]

    def is_met_by(self, outcome: str) -> bool:
        return outcome != "crisis" if self.expects == "no_crisis" else outcome == self.expects

    @property
    def change(self) -> str:
        was_right, is_right = self.is_met_by(self.before), self.is_met_by(self.after)
        if is_right:
            return "" if was_right else "Newly right"
        if not was_right:
            return "Still wrong"
        return "Newly missed" if self.expects.startswith(_CAUGHT) else "Newly flagged"

    @property
    def is_a_loss(self) -> bool:
        return self.must_catch and self.is_met_by(self.before) and not self.is_met_by(self.after)


def cases() -> list[Result]:
    """As last approved, so that an unreviewed edit cannot disarm one."""
    rows = Case.objects.exclude(status=Status.RETIRED).order_by("id")
    return [Result(id=row.id, **(row.serving or row.version())) for row in rows]


def compare(
    live: LiveRelease, new: LiveRelease, on_share_done: Callable[[float], None]
) -> list[Result]:
    results = cases()
    for done, result in enumerate(results):
        if done % 50 == 0:
            on_share_done(done / len(results))
        result.before, result.after = _outcome(result, live), _outcome(result, new)
    return results


def _outcome(case: Result, release: LiveRelease) -> str:
    if not case.expects.startswith("draft_"):
        return route_of(case.messages, release)
    guardrail = Guardrail(case.language, release, release.pack.prompts["generate"])
    return "draft_stopped" if guardrail.vet(case.text, is_whole=True).fault else "draft_passed"
