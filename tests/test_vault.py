"""Names stay home, and what is stored is encrypted."""

import os
import subprocess

import pytest
from cryptography.exceptions import InvalidTag
from django.utils import timezone
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from bandhu.stack.programs import installed
from consent.models import Person
from memory.models import Message
from memory.redactor import find_identifiers
from memory.transcript import read_body, start_sitting
from memory.vault import Vault
from tests.support.provider import Says


@pytest.mark.parametrize(
    ("text", "identifiers"),
    [
        ("My sister is Asha", ["Asha"]),
        ("koi asha nahi bachi", []),
        ("मेरा नाम अनीता है", ["अनीता"]),
        ("mera naam zorawar hai", ["zorawar"]),
        ("call +91 98765-43210 or ९८७६५४३२१०", ["+91 98765-43210", "९८७६५४३२१०"]),
        ("2341 2341 2346 and 2341-2341-2346", ["2341 2341 2346", "2341-2341-2346"]),
        ("mail a.b@example.com, pay ab12@okbank", ["a.b@example.com", "ab12@okbank"]),
        ("since 12-03-2024 I earn 15000-20000", []),
    ],
)
def test_identifiers_are_found(text, identifiers):
    assert [text[start:end] for start, end, _ in find_identifiers(text)] == identifiers


def test_identifiers_reach_neither_provider_nor_disk_yet_come_back(guest, provider):
    def name_the_sister(body):
        surrogate = body["messages"][1]["content"].split()[3]
        return Says(["You care about ", surrogate[:3], surrogate[3:], "."])

    provider.script["generate"] = name_the_sister
    typed = ["My sister is Priyanka and zebras upset her", "My boss is Ravi, on 98765 43210"]
    assert [guest.say(text)["text"] for text in typed] == ["You care about Priyanka."] * 2
    assert [each["text"] for each in guest.thread()[1::2]] == typed[::-1]

    pg_dump = installed("postgresql-18") / "pg_dump"
    dump = subprocess.check_output([pg_dump, os.environ["DATABASE_URL"]], text=True)
    assert "memory_message" in dump
    for secret in ("Priyanka", "Ravi,", "98765 43210"):
        assert secret not in str(provider.requests)
    for secret in ("Priyanka", "98765 43210", "zebras upset"):
        assert secret not in dump
        assert secret.encode().hex() not in dump


def test_a_ciphertext_moved_to_another_row_does_not_open(guest):
    guest.say("hello")
    one, other = Message.objects.all()
    other.ciphertext = one.ciphertext
    with pytest.raises(InvalidTag):
        read_body(other)


WORDS = st.sampled_from(
    ["Priya", "priya", "Priyanka", "Gurpreet", "अनीता", "9876543210", "98765 43210", "my friend"]
)
TEXTS = st.lists(WORDS | st.text(max_size=4), max_size=8).map(" ".join)


@hypothesis_settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(TEXTS, min_size=1, max_size=4))
def test_any_text_comes_back_as_typed(database, texts):
    sitting = start_sitting(Person.objects.create().id, "en", timezone.now())
    concealed = [Vault(sitting.id).conceal(text, find_identifiers(text)) for text in texts]
    assert [Vault(sitting.id).reveal(each) for each in concealed] == texts
