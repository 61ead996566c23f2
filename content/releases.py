"""Making a release, putting it live, and taking it back."""

from django.contrib.auth.models import User
from django.db import transaction

from content.assembly import assemble, high_risk_keys
from content.completing import complete
from content.models import ModelSwitch, Publication, Release
from content.pack import Pack, digest_of
from content.seeding import seed_rows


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
