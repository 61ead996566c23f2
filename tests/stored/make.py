"""Makes a small backup with this version of Bandhu. The words in it are model-drafted."""

from benchmarks import scratch  # isort: skip

import json
import os
import sys
from unittest.mock import patch

from django.conf import settings

from bandhu.backups.archive import back_up
from chat.tasks import rewrite_summary
from consent.models import Person
from content.models import Case, EntryVector, Fit
from content.starter import starter_pack
from memory.keys import Keyring
from tests.stored import FOLDER, VARIABLES
from tests.support.client import Client
from tests.support.history import everything_held, use_everything
from tests.support.processes import Web, using
from tests.support.provider import ScriptedProvider


def main(name):
    os.environ.update(VARIABLES)
    for keys in ("TEXT_KEYS", "VAULT_KEYS"):
        setattr(settings, keys, Keyring.parse(keys, VARIABLES[f"BANDHU_{keys}"]))
    pack = starter_pack()
    a_little = {
        "examples": [each for each in pack.examples[::100] if "fault" not in each.labels],
        "entries": pack.entries[::20],
        "lines": {x: {key: each[:1] for key, each in pack.lines[x].items()} for x in pack.lines},
    }
    with (
        patch.dict(vars(pack), a_little),
        scratch.installed(),
        ScriptedProvider() as provider,
        Web(**using(provider)) as web,
        Client(web.wait().url) as person,
    ):
        use_everything(person.join()).say("I want to kill myself")
        rewrite_summary(person_id=str(Person.objects.get().id))
        read = {"phrase": person.register(), "held": everything_held(person)}
        for made_again_by_an_upgrade in (Fit, EntryVector, Case):
            made_again_by_an_upgrade.objects.all().delete()
        (FOLDER / f"{name}.zip").write_bytes(back_up(settings.HOME_FOLDER).read_bytes())
        (FOLDER / f"{name}.json").write_text(json.dumps(read, ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
