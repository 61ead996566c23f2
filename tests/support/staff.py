"""Staff, a worker, and content that is put back after the test."""

from itertools import count

import pytest
from celery.contrib.testing.worker import start_worker
from django.apps import apps
from django.contrib.auth.models import Group, User
from django.db import connection
from django.test import Client
from django.utils import timezone

from backoffice import preparing
from backoffice.models import Candidate
from bandhu.celery import app
from content import live, review
from content.models import Case, Change, Helpline
from content.releases import live_number, load_starter_pack

PASSWORD = "a long enough password"
_numbers = count()


def new_staff(*roles):
    user = User.objects.create(username=f"staff{next(_numbers)}", is_staff=True)
    user.groups.set(Group.objects.get(name=role) for role in roles)
    return user


def signed_in(*roles):
    client = Client(SERVER_NAME="localhost")
    client.user = new_staff(*roles)
    client.force_login(client.user)
    return client


@pytest.fixture
def desk(database):
    helplines = list(Helpline.objects.all())
    yield
    tables = set(Change.objects.values_list("table", flat=True))
    with connection.cursor() as cursor:
        cursor.execute("TRUNCATE content_change, content_modelswitch, backoffice_candidate")
    for table in tables - {"helpline"}:
        apps.get_model("content", table).objects.update(serving=None)  # So it is seeded again.
    Helpline.objects.all().delete()
    Helpline.objects.bulk_create(helplines)
    if tables:
        load_starter_pack()
        live.refresh()


@pytest.fixture
def author(desk):
    return signed_in("Author")


@pytest.fixture
def reviewer(desk):
    return signed_in("Clinical reviewer")


@pytest.fixture
def few_cases(desk):
    """Trying them all takes most of a minute."""
    Case.objects.exclude(id__in=Case.objects.order_by("id")[:10]).delete()


@pytest.fixture
def worker(database):
    app.loader.import_default_modules()
    with start_worker(app, pool="threads", perform_ping_check=False, shutdown_timeout=60):
        yield


def edit(item, by, **fields):
    vars(item).update(fields)
    review.save_draft(item, by)
    return item


def take(item, by, *steps):
    items = type(item).objects.filter(id=item.id)
    outcomes = [review.take_step(step, items, by, seen_at=timezone.now()) for step in steps]
    item.refresh_from_db()
    return next(iter(outcomes[-1]))


def approve(item):
    assert take(item, new_staff(), "vet", "submit", "approve") == ""


def prepared():
    candidate = Candidate.objects.create(note="A test", by=new_staff(), against_id=live_number())
    preparing.prepare(candidate.id)
    candidate.refresh_from_db()
    return candidate


def release_now():
    candidate = prepared()
    preparing.publish(candidate, candidate.by)
    return live.refresh()
