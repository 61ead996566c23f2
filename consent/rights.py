"""Export and erasure, across apps.

An app that stores anything about a person has a `privacy.py` with `MODELS`, the tables that it
answers for, and `export(person_id)`. Rows are erased by cascade from the person.
"""

from datetime import datetime, timedelta
from importlib import import_module
from types import ModuleType
from typing import Any
from uuid import UUID

from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.utils.module_loading import module_has_submodule

from consent.erasure_signal import announce_erasure
from consent.models import Person


def privacy_modules() -> list[ModuleType]:
    return [
        import_module(f"{app.name}.privacy")
        for app in apps.get_app_configs()
        if module_has_submodule(app.module, "privacy")
    ]


def export_person(person_id: UUID) -> dict[str, Any]:
    exports = (module.export(person_id) for module in privacy_modules())
    return {section: held for export in exports for section, held in export.items()}


@transaction.atomic
def erase_person(
    person_id: UUID, *, if_idle_since: datetime | None = None, close_sockets: bool = True
) -> bool:
    # Writers take the same lock, so one in flight either finishes first or finds nobody.
    people = Person.objects.select_for_update().filter(id=person_id)
    if if_idle_since:
        people = people.filter(last_active_at__lt=if_idle_since)
    if person := people.first():
        person.delete()
        if close_sockets:
            transaction.on_commit(lambda: announce_erasure(person_id))
    return person is not None


def erase_lapsed_guests(now: datetime) -> int:
    cutoff = now - timedelta(days=settings.GUEST_DAYS)
    lapsed = Person.objects.filter(last_active_at__lt=cutoff).values_list("id", flat=True)
    return sum(erase_person(person_id, if_idle_since=cutoff) for person_id in lapsed.iterator())
