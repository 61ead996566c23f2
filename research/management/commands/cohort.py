import json
import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError

from research import cohorts, exports
from research.errors import ResearchError
from research.models import FILTERS, STATEMENT, Export
from research.serializers import CohortSerializer, FiltersSerializer


class Command(BaseCommand):
    help = "Ask for, approve and download research cohorts. docs/research.md has an example."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--as", dest="user", required=True, help="the member of staff who acts")
        verbs = parser.add_subparsers(dest="verb", required=True)
        verbs.add_parser("list", help="show cohorts, with their exports and progress")
        for verb, names in (("size", FILTERS), ("request", (*STATEMENT, *FILTERS))):
            command = verbs.add_parser(verb, help=f"{verb} a cohort")
            for name in names:
                command.add_argument(f"--{name.replace('_', '-')}", **_options_for(name))
        for verb in cohorts.STEPS:
            verbs.add_parser(verb, help="takes a cohort's id").add_argument("id", type=UUID)
        download = verbs.add_parser("download", help="save an export's zip")
        download.add_argument("id", type=UUID)
        download.add_argument("path", type=Path)
        verbs.add_parser("drops", help="list an export's study ids to drop").add_argument(
            "id", type=UUID
        )

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["user"]
        if not (user := User.objects.filter(username=name, is_staff=True, is_active=True).first()):
            raise CommandError(f"There is no active member of staff named {name!r}.")
        try:
            result = _carry_out(options["verb"], user, options)
        except (ResearchError, OSError) as error:
            raise CommandError(error) from None
        self.stdout.write(json.dumps(result, ensure_ascii=False, indent=2))


def _options_for(name: str) -> dict[str, Any]:
    if name == "wants_text":
        return {"action": "store_true"}
    return {"nargs": "+", "action": "extend"} if name.endswith("s") else {}


def _carry_out(verb: str, user: User, options: dict[str, Any]) -> object:
    given = {name: options[name] for name in (*STATEMENT, *FILTERS) if options.get(name)}
    match verb:
        case "list":
            return CohortSerializer(cohorts.visible_to(user), many=True).data
        case "size":
            return cohorts.measure(FiltersSerializer.read(given), user)._asdict()
        case "request":
            return CohortSerializer(cohorts.submit(CohortSerializer.read(given), user)).data
        case "download":
            return _save(cohorts.find_export(options["id"], user), user, options["path"])
        case "drops":
            return exports.ids_to_drop(cohorts.find_export(options["id"], user), user)
    cohorts.STEPS[verb](cohort := cohorts.find_cohort(options["id"], user), user)
    return CohortSerializer(cohort).data


def _save(export: Export, user: User, path: Path) -> dict[str, str]:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        try:
            file.writelines(exports.download(export, user, way="command"))
        except BaseException:
            path.unlink()
            raise
    return {"path": str(path), "sha256": export.sha256}
