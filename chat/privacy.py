from typing import Any
from uuid import UUID

from chat.models import Run, Step, Turn

MODELS = (Turn, Run, Step)
_RUN_FACTS = ("started_at", "status", "route", "risk", "source", "release")
_STEP_FACTS = ("type_id", "status", "verdict", "provider_id", "model_id")


def export(person_id: UUID) -> dict[str, Any]:
    runs = Run.objects.filter(turn__person=person_id).order_by("id").prefetch_related("steps")
    return {
        "runs": [
            {fact: run.serializable_value(fact) for fact in _RUN_FACTS}
            | {"steps": [_facts(step) for step in run.steps.all()]}
            for run in runs
        ]
    }


def _facts(step: Step) -> dict[str, Any]:
    return {fact.removesuffix("_id"): getattr(step, fact) for fact in _STEP_FACTS}
