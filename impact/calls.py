"""Notes a model call. Its amounts are worked out later, so that no turn waits for them."""

import math
from collections.abc import Iterable

from django.utils import timezone

from impact.models import Footprint
from inference.attempts import Attempt

CHARACTERS_A_TOKEN = 4


def note_calls(attempts: Iterable[Attempt]) -> list[Footprint]:
    return Footprint.objects.bulk_create(map(_pending, attempts))


def _pending(attempt: Attempt) -> Footprint:
    is_guessed = attempt.output_tokens is None and attempt.output_characters > 0
    guess = math.ceil(attempt.output_characters / CHARACTERS_A_TOKEN)
    return Footprint(
        provider=attempt.provider,
        model=attempt.model,
        node=attempt.endpoint.node,
        region=attempt.endpoint.grid_region,
        day=timezone.localdate(attempt.started_at),
        started_at=attempt.started_at,
        seconds=max(0, attempt.seconds),
        input_tokens=attempt.input_tokens,
        output_tokens=guess if is_guessed else attempt.output_tokens,
        tokens_are_guessed=is_guessed,
    )
