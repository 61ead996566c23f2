"""Stage 6: the library entries that best fit the message."""

from pgvector.django import CosineDistance

from chat.pipeline.classify import Reading
from chat.pipeline.memory_read import Sitting
from content.live import LiveRelease
from content.models import EntryVector
from content.pack import Entry
from inference.encoder import ENCODER_ID
from inference.providers import Language

TOP = 3
OVERWHELMING = 3


def retrieve(
    reading: Reading, sitting: Sitting, language: Language, release: LiveRelease
) -> list[Entry]:
    """Filtered by tags, then ordered by meaning; with no encoder, by how many tags they share."""
    tags = {reading.emotion, reading.theme}
    already_offered = {check_in.offer_key for check_in in sitting.check_ins}
    # Someone at risk, or being abused, must not be told that the trouble is in their thinking.
    may_reframe = not sitting.safety.seen and reading.risk == "none"
    fitting = {
        entry.key: entry
        for entry in release.pack.entries
        if tags.intersection(entry.tags)
        and language in entry.text
        and entry.key not in already_offered
        and (may_reframe or not entry.is_reframe)
        and (entry.risk_tier == "low" or reading.intensity < OVERWHELMING)
    }
    if reading.vector is None:
        return sorted(fitting.values(), key=lambda entry: -len(tags.intersection(entry.tags)))[:TOP]
    nearest = EntryVector.objects.filter(
        release=release.number or 0, model_id=ENCODER_ID, language=language, key__in=fitting
    ).order_by(CosineDistance("embedding", reading.vector))
    return [fitting[key] for key in nearest.values_list("key", flat=True)[:TOP]]
