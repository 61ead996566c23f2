"""Stage 6: the library entries that best fit the message."""

from pgvector.django import CosineDistance

from chat.pipeline.classify import Reading
from chat.pipeline.memory_read import Sitting
from content.classifiers import Features, gram_matrix
from content.live import LiveRelease
from content.models import EntryVector
from content.pack import Entry, digest
from inference.encoder import ENCODER_ID, Vectors
from inference.providers import Language

TOP = 3
OVERWHELMING = 3
# How much nearer an entry counts for sharing both the feeling and the theme.
PER_TAG = 0.05


def retrieve(
    reading: Reading, sitting: Sitting, language: Language, release: LiveRelease
) -> list[Entry]:
    """Filtered by tags, then ordered by meaning, spelling and the tags that they share."""
    tags = {reading.emotion, reading.theme}
    already_offered = {check_in.offer_key for check_in in sitting.check_ins}
    # Someone at risk, or being abused, must not be told that the trouble is in their thinking.
    may_reframe = not sitting.safety.seen and reading.risk == "none"
    fitting = [
        entry
        for entry in release.pack.entries
        if tags.intersection(entry.tags)
        and language in entry.text
        and entry.key not in already_offered
        and (may_reframe or not entry.is_reframe)
        and (entry.risk_tier == "low" or reading.intensity < OVERWHELMING)
    ]
    if not (fitting and release.entry_matcher):
        return []
    by_spelling = release.entry_matcher.scores(Features(gram_matrix([sitting.text]), None))
    distances = _distances(fitting, reading.vector)

    def merit(entry: Entry) -> float:
        shared = PER_TAG * len(tags.intersection(entry.tags))
        return shared + float(by_spelling[entry.key][0]) - distances.get(digest(entry.cues), 1)

    return sorted(fitting, key=merit, reverse=True)[:TOP]


def _distances(entries: list[Entry], vector: Vectors | None) -> dict[str, float]:
    if vector is None:
        return {}
    cues = [digest(entry.cues) for entry in entries]
    vectors = EntryVector.objects.filter(model_id=ENCODER_ID, text_digest__in=cues)
    return dict(vectors.values_list("text_digest", CosineDistance("embedding", vector)))
