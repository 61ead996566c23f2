"""Stage 6: the library entries that best fit the message."""

from collections.abc import Collection

from pgvector.django import CosineDistance

from chat.pipeline.classify import Reading
from content.live import LiveRelease
from content.models import EntryVector
from content.pack import Entry
from inference.encoder import ENCODER_ID
from inference.providers import Language

TOP = 3
OVERWHELMING = 3


def retrieve(
    reading: Reading, language: Language, release: LiveRelease, already_offered: Collection[str]
) -> list[Entry]:
    """Filtered by tags, then ordered by meaning; with no encoder, by how many tags they share."""
    tags = {reading.emotion, reading.theme}
    fitting = {
        entry.key: entry
        for entry in release.pack.entries
        if tags.intersection(entry.tags)
        and language in entry.text
        and entry.key not in already_offered
        and (entry.risk_tier == "low" or reading.intensity < OVERWHELMING)
    }
    if reading.vector is None:
        return sorted(fitting.values(), key=lambda entry: -len(tags.intersection(entry.tags)))[:TOP]
    nearest = EntryVector.objects.filter(
        release=release.number or 0, model_id=ENCODER_ID, language=language, key__in=fitting
    ).order_by(CosineDistance("embedding", reading.vector))
    return [fitting[key] for key in nearest.values_list("key", flat=True)[:TOP]]
