from datetime import time

from django.apps.registry import Apps
from django.db import migrations


def add_undialled_helplines(apps: Apps, schema_editor: object) -> None:
    helplines = apps.get_model("content", "Helpline").objects
    helplines.create(name="Vandrevala Foundation", phone="9999666555")
    helplines.create(name="iCall", phone="9152987821", last_day=5, opens=time(10), closes=time(20))
    helplines.create(name="AASRA", phone="022-27546669")
    helplines.create(name="Sneha", phone="044-24640050")


class Migration(migrations.Migration):
    dependencies = [("content", "0001_initial")]
    operations = [migrations.RunPython(add_undialled_helplines, migrations.RunPython.noop)]
