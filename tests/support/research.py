"""Participants, cohorts, and reading an export as a researcher would."""

import io
import zipfile
from datetime import timedelta

import pandas as pd
from django.utils import timezone

from research import cohorts, exports
from research.building import build
from research.models import Cohort
from tests.support.staff import new_staff

RESEARCH = "research_improvement"


def take_part(client, *, include_earlier=False, **answers):
    client.register()
    version = client.get("/api/v1/notice").json()["version"]
    choice = {"granted": True, "notice_version": version, "include_earlier": include_earlier}
    client.put(f"/api/v1/me/consents/{RESEARCH}", json=choice).raise_for_status()
    if answers:
        client.put("/api/v1/me/demographics", json=answers).raise_for_status()
    return client


def statement(**fields):
    expiry = str(timezone.localdate() + timedelta(days=30))
    return {
        "name": "A study",
        "purpose": "Why",
        "ethics_reference": "IEC 1",
        "ethics_expires_on": expiry,
    } | fields


def built(*, text=False, **filters):
    cohort = Cohort(**statement(wants_text=text, **filters))
    cohorts.submit(cohort, new_staff("Researcher"))
    export = cohorts.approve(cohort, approver := new_staff("Clinical reviewer"))
    export = cohorts.approve_text(cohort, approver) if text else export
    build(export.id)
    export.refresh_from_db()
    return export


def downloaded(export):
    return b"".join(exports.download(export, export.cohort.owner, way="test"))


def table(data, name):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return (pd.read_csv if name.endswith("csv") else pd.read_parquet)(
            io.BytesIO(archive.read(name))
        )
