"""Restoring a backup. Everything that can be checked is checked before anything is written."""

import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from pydantic import ValidationError

from bandhu.backups import BackupError, postgres
from bandhu.backups.archive import DATABASE, FILES, MANIFEST, Manifest, stored_files
from consent import ledger
from consent.retention import apply_retention
from memory.master_keys import require_key


def restore(path: Path, *, without_ledger: bool = False, replace_files: bool = False) -> Manifest:
    manifest = _checked(path)
    for setting, key_id, sealed in manifest.key_checks:
        require_key(setting, key_id, bytes.fromhex(sealed))
    if connection.introspection.table_names():
        raise BackupError("The database is not empty. Name a new BANDHU_HOME or DATABASE_URL.")
    if not (without_ledger or any(each.id == manifest.ledger_entry for each in ledger.entries())):
        raise BackupError(
            "The ledger does not reach back to this backup, so people erased since would return. "
            "Copy the old `ledger` folder into this home, or name it in BANDHU_LEDGER. "
            "If it is lost, add --without-ledger."
        )
    with ZipFile(path) as archive:
        if not replace_files and {FILES + name for name in stored_files()} - {*archive.namelist()}:
            raise BackupError(
                "This home or bucket has files that the backup lacks, and they would be deleted. "
                "If no other Bandhu is using them, add --replace-files."
            )
        for member in archive.namelist():
            name = member.removeprefix(FILES)
            if member.startswith(FILES) and not member.endswith("/"):
                default_storage.delete(name)  # What an interrupted restore left.
                with archive.open(member) as file:
                    default_storage.save(name, File(file))
        with archive.open(DATABASE) as dumped:
            postgres.load(dumped)
    call_command("prepare", without_encoder=True)  # It migrates, and replays the ledger.
    apply_retention(timezone.now())
    return manifest


def _checked(path: Path) -> Manifest:
    try:
        with ZipFile(path) as archive:
            archive.getinfo(DATABASE)
            if damaged := archive.testzip():
                raise BackupError(f"{path} is damaged, in {damaged}. Try an earlier backup.")
            return Manifest.model_validate_json(archive.read(MANIFEST))
    except (BadZipFile, KeyError):
        raise BackupError(f"{path} is not a Bandhu backup, or was cut short.") from None
    except zlib.error:
        raise BackupError(f"{path} is damaged. Try an earlier backup.") from None
    except RuntimeError:
        raise BackupError(
            f"{path} has a password, or unusual compression. Unpack it, and zip its files plainly."
        ) from None
    except ValidationError:
        raise BackupError(f"{path} is from a later Bandhu. Upgrade first.") from None
