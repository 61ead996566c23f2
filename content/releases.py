"""Making a release ready and putting it live."""

from django.db import transaction

from content.classifiers import variant
from content.embeddings import embed_examples
from content.fitting import fitted_weights
from content.models import EntryVector, Fit, Helpline, Publication, Release
from content.pack import Counsellor, Pack, digest_of
from content.starter import starter_pack
from content.text.lexicon import Lexicon
from inference.encoder import ENCODER_ID, Encoder, installed_encoder


def load_starter_pack(*, with_encoder: bool = True) -> Release:
    """Publish the starter pack, unless it is already live or other content has replaced it."""
    pack = _with_dialled_helplines(starter_pack())
    latest = Publication.objects.select_related("release").order_by("id").last()
    if latest and (not latest.release.is_starter or latest.release.digest == pack.digest()):
        prepare(latest.release, with_encoder=with_encoder)
        return latest.release
    return publish(
        pack, note="Starter pack: model-drafted", is_starter=True, with_encoder=with_encoder
    )


def publish_helplines() -> None:
    """Put the helplines live as they now stand, and change nothing else."""
    live = Publication.objects.select_related("release").latest().release
    before = Pack.model_validate(live.content)
    pack = _with_dialled_helplines(before)
    if pack.counsellors != before.counsellors:
        publish(pack, note="Helplines changed", is_starter=live.is_starter)


def _with_dialled_helplines(pack: Pack) -> Pack:
    rows = Helpline.objects.exclude(dialled_at=None).order_by("id")
    counsellors = [Counsellor(**row) for row in rows.values(*Counsellor.model_fields)]
    return pack.model_copy(update={"counsellors": counsellors})


@transaction.atomic
def publish(
    pack: Pack, *, note: str, is_starter: bool = False, with_encoder: bool = True
) -> Release:
    for name in pack.patterns:
        pack.phrase_set(name)  # A pattern that does not compile must fail here, not in the gate.
    release = Release.objects.create(
        content=pack.model_dump(mode="json"),
        digest=pack.digest(),
        examples_digest=digest_of(pack.examples),
        note=note,
        is_starter=is_starter,
    )
    prepare(release, with_encoder=with_encoder)
    Publication.objects.create(release=release)
    return release


def prepare(release: Release, *, with_encoder: bool = True) -> None:
    """Add the weights and vectors that the release lacks. Run it again once the encoder arrives."""
    fits = Fit.objects.filter(examples_digest=release.examples_digest)
    fitted = set(fits.values_list("variant", flat=True))
    pack = Pack.model_validate(release.content)
    # A process that has no encoder falls back on the weights for spelling alone.
    if variant(with_encoder=False) not in fitted:
        _store_fit(release, pack, None)
    if not with_encoder or (encoder := installed_encoder()) is None:
        return
    if not release.entry_vectors.filter(model_id=ENCODER_ID).exists():
        _store_vectors(release, pack, encoder)
    if variant(with_encoder=True) not in fitted:
        _store_fit(release, pack, encoder)


def _store_fit(release: Release, pack: Pack, encoder: Encoder | None) -> None:
    weights = fitted_weights(pack.examples, encoder)
    fit = Fit(
        examples_digest=release.examples_digest,
        variant=variant(encoder is not None),
        weights=weights,
    )
    Fit.objects.bulk_create([fit], ignore_conflicts=True)


def _store_vectors(release: Release, pack: Pack, encoder: Encoder) -> None:
    texts = {
        (entry.key, language): text
        for entry in pack.entries
        for language, text in entry.text.items()
    }
    lexicon = Lexicon((example.language, example.text) for example in pack.examples)
    vectors = embed_examples([lexicon.for_encoder(text) for text in texts.values()], encoder)
    EntryVector.objects.bulk_create(
        (
            EntryVector(
                release=release, key=key, language=language, model_id=ENCODER_ID, embedding=vector
            )
            for (key, language), vector in zip(texts, vectors, strict=True)
        ),
        ignore_conflicts=True,
    )
