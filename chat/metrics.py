"""Prometheus series. Their labels come from closed lists and never from a person."""

from collections.abc import Iterable
from datetime import timedelta

from prometheus_client import Counter, Histogram

from inference.calls import Attempt

REPLIES = Counter("bandhu_replies", "Replies sent", ["source", "stored"])
REFUSALS = Counter("bandhu_refusals", "Messages refused", ["code"])
_STEP_SECONDS = Histogram("bandhu_step_seconds", "Time in each stage of a turn", ["stage"])
_MODEL_CALLS = Counter("bandhu_model_calls", "Calls to providers", ["provider", "outcome"])


def count_step(stage: str, took: timedelta, attempts: Iterable[Attempt]) -> None:
    _STEP_SECONDS.labels(stage).observe(took.total_seconds())
    for attempt in attempts:
        _MODEL_CALLS.labels(attempt.provider, attempt.failure or "ok").inc()
