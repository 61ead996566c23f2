"""A person's poems and pictures."""

import json
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from consent import ledger
from consent.files import ROOT
from consent.people import lock_consenting_person, lock_person
from memory.keys import decrypt, encrypt
from memory.master_keys import check_keys_once
from memory.models import Creation, DataKey
from memory.redactor.spans import Span
from memory.summary import drop_summary
from memory.vault import Concealed, Vault, own_key, unwrap

MAX_CREATIONS = 200


class GalleryFullError(Exception):
    pass


@transaction.atomic
def save_creation(
    person_id: UUID,
    client_id: UUID,
    kind: str,
    words: Mapping[str, tuple[str, list[Span]]],
    picture: bytes,
) -> UUID:
    """`words` is its caption and text, each with its identifiers. A resend saves nothing more."""
    lock_consenting_person(person_id)
    own = Creation.objects.filter(person=person_id)
    if twin := own.filter(client_id=client_id).first():
        return twin.id
    if own.count() >= MAX_CREATIONS:
        raise GalleryFullError
    check_keys_once()
    key, row = own_key(person_id), Creation(person_id=person_id, client_id=client_id, kind=kind)
    vault = Vault(key)
    concealed = {part: vars(vault.conceal(*each)) for part, each in words.items()}
    row.key_id, row.ciphertext = settings.TEXT_KEYS.seal(
        json.dumps(concealed).encode(), bound_to=row.id
    )
    if picture:
        sealed = ContentFile(encrypt(unwrap(key), picture, bound_to=row.id))
        row.file = default_storage.save(f"{ROOT}/{person_id}/{row.id}", sealed)
    row.save(force_insert=True)
    return row.id


def creations_of(person_id: UUID, **only: object) -> list[dict[str, Any]]:
    """Newest first, as typed."""
    rows = list(Creation.objects.filter(person=person_id, **only).order_by("-created_at"))
    if not rows:
        return []
    vault = Vault(_key_of(person_id))
    return [
        {"id": row.id, "kind": row.kind, "created_at": row.created_at}
        | {part: vault.reveal(concealed) for part, concealed in _words(row).items()}
        for row in rows
    ]


def picture_of(person_id: UUID, creation_id: UUID) -> bytes | None:
    row = Creation.objects.filter(person=person_id, id=creation_id).exclude(file="").first()
    if row is None:
        return None
    with row.file.open() as file:
        return decrypt(unwrap(_key_of(person_id)), file.read(), bound_to=row.id)


def captions_without_identifiers(person_id: UUID, since: datetime) -> Iterator[str]:
    for row in Creation.objects.filter(person=person_id, created_at__gt=since).order_by(
        "-created_at"
    ):
        caption = _words(row)["caption"]
        text = caption.text
        for start, end, _ in reversed(caption.swaps):
            text = f"{text[:start]}…{text[end:]}"
        yield text


@transaction.atomic
def delete_creation(person_id: UUID, creation_id: UUID) -> bool:
    """Its file goes too, and any identifier that no other creation uses."""
    lock_person(person_id)
    own = Creation.objects.filter(person=person_id)
    if not (row := own.filter(id=creation_id).first()):
        return False
    if name := row.file.name:
        # If this fails, the sweep deletes it.
        transaction.on_commit(lambda: default_storage.delete(name), robust=True)
    row.delete()
    ledger.note(ledger.Kind.CREATION, person_id, creation_id)
    rest = (concealed for other in own for concealed in _words(other).values())
    in_use = {each.text[start:end] for each in rest for start, end, _ in each.swaps}
    _key_of(person_id).entries.exclude(surrogate__in=in_use).delete()
    drop_summary(person_id)
    return True


def _key_of(person_id: UUID) -> DataKey:
    return DataKey.objects.get(person=person_id, conversation=None)


def _words(row: Creation) -> dict[str, Concealed]:
    parts = json.loads(settings.TEXT_KEYS.open(row.key_id, row.ciphertext, bound_to=row.id))
    return {part: Concealed.from_json(each) for part, each in parts.items()}
