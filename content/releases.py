"""Making a release, putting it live, and taking it back."""

import asyncio
import logging
from collections.abc import Callable
from itertools import chain

import numpy as np
import openai
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from content import classifiers
from content.assembly import assemble, high_risk_keys
from content.embeddings import embed_examples
from content.fitting import fit_all, fitted_weights
from content.models import EntryVector, Fit, ModelSwitch, Publication, Release
from content.pack import Pack, digest, digest_of
from content.seeding import seed_rows
from content.text.lexicon import Lexicon
from inference.attempts import kind_of
from inference.embedding import embed
from inference.encoder import ENCODER_ID, Encoder, Vectors, installed_encoder

logger = logging.getLogger(__name__)

HOSTED_SECONDS = 120


class OvertakenError(Exception):
    """Another release went live after the page was shown."""


class HighRiskError(Exception):
    """The release holds these entries, which have since been marked as high-risk."""


def live_number() -> int | None:
    return Publication.objects.order_by("id").values_list("release", flat=True).last()


def is_library_only() -> bool:
    return bool(ModelSwitch.objects.order_by("id").values_list("library_only", flat=True).last())


@transaction.atomic
def load_starter_pack(*, with_encoder: bool = True) -> Release:
    """Seed the rows and complete the live release. The starter pack goes live until staff act."""
    has_changed, number = seed_rows(), live_number()
    if number and not has_changed:
        release = Release.objects.get(number=number)
        complete(release, with_encoder=with_encoder)
        return release
    release = create_release(assemble(), "Starter pack: model-drafted", None)
    complete(release, with_encoder=with_encoder)
    Publication.objects.create(release=release)
    return release


def create_release(pack: Pack, note: str, by: User | None) -> Release:
    for name in pack.patterns:
        pack.phrase_set(name)  # A pattern that does not compile must fail here, not in the gate.
    return Release.objects.create(
        content=pack.model_dump(mode="json"),
        digest=pack.digest(),
        examples_digest=digest_of(pack.examples),
        note=note,
        is_starter=by is None,
        created_by=by,
    )


@transaction.atomic
def put_live(number: int, by: User, *, in_place_of: int) -> None:
    Release.objects.select_for_update().filter(number=in_place_of).values_list("number").first()
    if live_number() != in_place_of:
        raise OvertakenError
    entries = Release.objects.values_list("content__entries", flat=True).get(number=number)
    if withdrawn := high_risk_keys() & {entry["key"] for entry in entries}:
        raise HighRiskError(", ".join(sorted(withdrawn)))
    Publication.objects.create(release_id=number, published_by=by)


def complete(release: Release, *, with_encoder: bool = True) -> None:
    """Add the weights and vectors that it lacks, as it does when the encoder is new."""
    pack = Pack.model_validate(release.content)
    # A process that has no encoder falls back on the weights for spelling alone.
    store_fit(pack, None, is_starter=release.is_starter)
    if with_encoder and (encoder := installed_encoder()):
        store_vectors(pack, encoder)
        store_fit(pack, encoder, is_starter=release.is_starter)


def store_fit(pack: Pack, encoder: Encoder | None, *, is_starter: bool = False) -> None:
    variant = classifiers.variant(encoder is not None)
    key = {"examples_digest": digest_of(pack.examples), "variant": variant}
    if Fit.objects.filter(**key).exists():
        return
    if is_starter:
        weights = fitted_weights(pack.examples, encoder)
    else:
        weights = classifiers.to_bytes(fit_all(pack.examples, encoder))
    Fit.objects.bulk_create([Fit(**key, weights=weights)], ignore_conflicts=True)


def store_vectors(pack: Pack, encoder: Encoder) -> None:
    def locally(cues: list[str]) -> Vectors:
        lexicon = Lexicon((example.language, example.text) for example in pack.examples)
        return embed_examples([lexicon.for_encoder(cue) for cue in cues], encoder)

    _store_vectors(pack, ENCODER_ID, locally)
    if not (hosted := settings.EMBEDDER):
        return

    def by_host(cues: list[str]) -> Vectors:
        return asyncio.run(asyncio.wait_for(embed(hosted, cues, is_query=False), HOSTED_SECONDS))

    try:
        _store_vectors(pack, hosted.model_id, by_host)
    except (
        openai.OpenAIError,
        TimeoutError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ) as error:
        logger.warning(
            "%s failed to embed (%s); the local encoder serves", hosted.name, kind_of(error)
        )


def _store_vectors(pack: Pack, model_id: str, encode: Callable[[list[str]], Vectors]) -> None:
    stored = {*EntryVector.objects.filter(model_id=model_id).values_list("text_digest", flat=True)}
    if not (new := [entry.cues for entry in pack.entries if digest(entry.cues) not in stored]):
        return
    by_entry = np.split(encode([*chain(*new)]), np.cumsum([len(cues) for cues in new])[:-1])
    rows = (
        EntryVector(model_id=model_id, text_digest=digest(cues), embedding=each.mean(axis=0))
        for cues, each in zip(new, by_entry, strict=True)
    )
    EntryVector.objects.bulk_create(rows, ignore_conflicts=True)
