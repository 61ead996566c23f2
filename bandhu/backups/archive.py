"""A backup is a zip of a manifest, a dump of the database, and the stored files. It has no keys."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from os import fsync
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Literal
from uuid import UUID
from zipfile import ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone
from pydantic import BaseModel

from bandhu.backups import postgres
from consent import ledger
from memory.models import KeyCheck

MANIFEST, DATABASE, FILES = "manifest.json", "database.dump", "files/"
# An export lasts a week and must go when someone in it withdraws, so no backup may keep one.
LEFT_OUT = {"exports/", "ledger/"}
_NAME = "bandhu-%Y%m%d-%H%M%S.zip"


class Manifest(BaseModel):
    format: Literal[1] = 1
    taken_at: datetime
    ledger_entry: UUID
    # Each master key that it needs: the setting, the key's id, and nothing, sealed and in hex.
    key_checks: list[tuple[str, str, str]]


def back_up(folder: Path) -> Path:
    """Only its owner can read it, and it takes its name only once it is whole."""
    now = timezone.now()
    path = folder / now.strftime(_NAME)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(".partial", path.name, folder) as scratch:
        (partial := Path(scratch, path.name)).touch(mode=0o600)
        with partial.open("wb") as file:
            _write(file, now)
            file.flush()
            fsync(file.fileno())
        partial.replace(path)
    return path


def delete_expired(folder: Path, now: datetime) -> None:
    """With any that a crash left half written."""
    for path in folder.glob("bandhu-*.zip*"):
        with suppress(ValueError):
            name = f"{path.name.partition('.')[0]}.zip"
            taken_at = datetime.strptime(name, _NAME).replace(tzinfo=UTC)
            if now - taken_at > timedelta(days=settings.BACKUP_DAYS):
                (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def _write(file: IO[bytes], now: datetime) -> None:
    with transaction.atomic():
        entry = ledger.note(ledger.Kind.BACKUP, UUID(int=0))
    ledger.copy_waiting()  # Raises, since a backup with no ledger could not be restored.
    with ZipFile(file, "w") as archive:
        with archive.open(DATABASE, "w", force_zip64=True) as member:
            postgres.dump(member)
        # A file never changes, and is saved before its row. So these are all that the dump
        # refers to, less any deleted since, which the ledger has.
        for name in stored_files():
            with (
                suppress(FileNotFoundError),
                default_storage.open(name) as stored,
                archive.open(FILES + name, "w") as member,
            ):
                shutil.copyfileobj(stored, member)
        checks = [(x.setting, x.key_id, bytes(x.sealed).hex()) for x in KeyCheck.objects.all()]
        manifest = Manifest(taken_at=now, ledger_entry=entry, key_checks=checks)
        archive.writestr(MANIFEST, manifest.model_dump_json())


def stored_files(folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, names = default_storage.listdir(folder)
        yield from (folder + name for name in names)
        for inner in {f"{folder}{name}/" for name in folders} - LEFT_OUT:
            yield from stored_files(inner)
