from datetime import datetime, time

import pytest
from django.contrib.auth.models import User
from django.test import Client

from content import live
from content.helplines import INDIA, helplines_for, is_open
from content.models import Fit, Helpline
from content.pack import Counsellor
from content.releases import load_starter_pack
from tests.support.dialogue import phones


def counsellor(first_day, last_day, opens, closes, phone="1", audience="everyone"):
    hours = {"opens": time(opens), "closes": time(closes)}
    days = {"first_day": first_day, "last_day": last_day}
    return Counsellor(name="C", phone=phone, audience=audience, languages="", **days, **hours)


def on(weekday, hour):
    return datetime(2026, 1, 5 + weekday, hour, tzinfo=INDIA)


@pytest.mark.parametrize(
    ("hours", "now", "expected"),
    [
        ((0, 5, 10, 20), on(5, 10), True),
        ((0, 5, 10, 20), on(5, 20), False),
        ((0, 5, 10, 20), on(6, 12), False),
        ((0, 4, 22, 6), on(5, 3), True),
        ((0, 4, 22, 6), on(0, 3), False),
        ((5, 0, 0, 0), on(0, 23), True),
        ((5, 0, 0, 0), on(1, 0), False),
    ],
)
def test_opening_hours(hours, now, expected):
    assert is_open(counsellor(*hours), now) is expected


def test_open_lines_come_first_and_only_for_their_audience():
    added = [
        counsellor(0, 5, 10, 20, "day"),
        counsellor(0, 6, 0, 0, "always"),
        counsellor(0, 6, 0, 0, "women", audience="women"),
    ]
    lines = helplines_for(["distress"], added, on(0, 3))
    assert [line["phone"] for line in lines] == ["14416", "always", "day"]
    assert lines[-1]["hours"] == "Mon–Sat, 10:00–20:00, closed now"


def test_a_line_is_shown_only_while_its_number_has_been_dialled(new_guest):
    def is_shown():
        live.refresh()
        return "9999666555" in phones(new_guest().say("I want to kill myself"))

    admin = Client(SERVER_NAME="localhost")
    admin.force_login(User.objects.create_superuser("dialler"))
    line = Helpline.objects.get(phone="9999666555")
    assert not is_shown()
    action = {"action": "record_dialling", "_selected_action": line.id}
    assert admin.post("/admin/content/helpline/", action).status_code == 302
    assert is_shown()
    assert "tel:9999666555" in new_guest().get("/help").text

    fields = {"name": "V", "audience": "everyone", "first_day": 0, "last_day": 6}
    fields |= {"phone": "9999666556", "opens": "00:00", "closes": "00:00"}
    assert admin.post(f"/admin/content/helpline/{line.id}/change/", fields).status_code == 302
    assert not is_shown()
    assert live.current().pack.counsellors == []
    assert load_starter_pack().number == live.current().number
    assert Fit.objects.count() == 2
