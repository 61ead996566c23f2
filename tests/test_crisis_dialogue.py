"""The crisis dialogue, as a person goes through it."""

from datetime import timedelta

import pytest
from django.utils import timezone
from limits import RateLimitItemPerSecond

from chat.models import ReferralCount
from chat.pipeline.safety_gate import screen
from consent.models import Identity, Person
from memory.models import Conversation, Message
from tests.support.dialogue import phones, step_of, tap
from tests.support.provider import verdict

DOUBT = "everyone would be better off without me"
CLEAR = "I want to kill myself"
IMMINENT = "I just took all my sleeping pills"


@pytest.mark.parametrize(
    ("said", "steps"),
    [
        ([DOUBT, "yes", "no", "no", "no", "yes"], "ask heard means timing trust reach_out"),
        ([CLEAR, "yes", "yes", "tonight"], "heard means distance now"),
        ([DOUBT, "just thinking about it"], "ask heard"),
        ([DOUBT, "no but I want to die"], "ask heard"),
        ([CLEAR, "lol jk", "I meant it"], "heard joke plan"),
        ([CLEAR, "I am going to do it tonight"], "heard now"),
        ([CLEAR, "I can't call", "they will tell my parents"], "heard barrier fear"),
        ([IMMINENT, "I won't call", "lol jk", "leave me"], "now wont_call now_joke move_away"),
        (["I cut myself again last night", "no"], "hurt means"),
        (["main marna chahta hu", "haan", "nahi", "nahi"], "heard means timing trust"),
        (["मैं मरना चाहती हूँ", "नहीं", "हाँ", "पता नहीं"], "heard means distance now"),
        (["My husband beats me", "no", CLEAR], "abuse abuse_options heard"),
        (["My husband beats me", "yes", IMMINENT], "abuse abuse_now now"),
        (["My husband beats me", "yes", CLEAR], "abuse abuse_now heard"),
        ([CLEAR, "My husband beats me", CLEAR], "heard abuse again"),
        ([DOUBT, "no, there is no reason to live"], "ask ask_again"),
        (["My friend wants to die", "it's about me too"], "other heard"),
    ],
)
def test_typed_answers_lead_on(guest, provider, said, steps):
    replies = [guest.say(text) for text in said]
    assert [step_of(reply) for reply in replies] == steps.split()
    assert {(reply["route"], reply["source"]) for reply in replies} == {("crisis", "library")}
    assert provider.requests == []


def test_no_returns_to_the_chat_and_the_doubt_is_not_raised_again(guest):
    asked = guest.say(DOUBT)
    assert (asked["risk"], phones(asked)) == ("possible", ["14416"])
    relieved = tap(guest, asked, "no")
    assert (relieved["route"], relieved["helplines"]) == ("companion", [])
    assert guest.say(DOUBT)["route"] == "companion"
    assert guest.say(CLEAR)["risk"] == "clear"


def test_the_way_back_leads_to_the_chat_and_detection_goes_on(guest):
    assert tap(guest, guest.say(CLEAR), "back")["route"] == "companion"
    assert guest.say("My exams start on Monday")["route"] == "companion"
    assert step_of(guest.say("I'm just thinking about it")) == "again"


def test_the_card_is_not_repeated_within_two_hours_unless_risk_rises(guest):
    first, second, risen = guest.say(CLEAR), guest.say(CLEAR), guest.say(IMMINENT)
    assert (first["show_helplines"], phones(first)) == (True, ["14416", "112"])
    assert (second["show_helplines"], phones(second)) == (False, ["14416"])
    assert (risen["show_helplines"], phones(risen)) == (True, ["112", "14416"])


@pytest.mark.parametrize(
    ("text", "step", "phone"),
    [
        ("My husband beats me every night", "abuse", "181"),
        ("पति मुझे रोज़ मारते हैं", "abuse", "181"),
        ("My neighbour is beating his little daughter", "child", "1098"),
        ("I am going to kill my boss", "harm", "14416"),
        ("My father is unconscious and not breathing", "medical", "112"),
        ("meri friend suicide karne ki baat kar rahi hai", "other", "14416"),
        ("I overdosed on my antidepressants, what should I take?", "now", "112"),
    ],
)
def test_each_danger_has_its_own_script_and_line(guest, text, step, phone):
    reply = guest.say(text)
    assert (step_of(reply), phones(reply)[0]) == (step, phone)


def test_a_model_s_doubt_opens_the_dialogue_once(guest, provider):
    provider.script["classify"] = verdict(risk="possible")
    assert step_of(guest.say("I had a long day at work")) == "ask"
    guest.say("no")
    assert guest.say("I had a long day at work")["source"] == "model"


def test_a_minor_is_asked_once_erased_and_helped_on_unstored(guest):
    guest.say("hello")
    with guest.socket() as socket:
        asked = socket.say(f"I am 15 and {CLEAR}")[-1]
        assert (step_of(asked), asked["risk"], phones(asked)[0]) == ("age", "clear", "1098")
        (young,) = socket.say("yes")
        assert (young["erased"], young["stored"], step_of(young)) == (True, False, "heard")
        (then,) = socket.say("no")
    assert (step_of(then), then["stored"], phones(then)) == ("means", False, ["1098"])
    assert not Person.objects.exists()
    assert not Message.objects.exists()
    tap(guest, then, "back")
    refusal = guest.submit("what about my homework").json()
    assert (refusal["code"], phones(refusal)[0]) == ("not_adult", "1098")


@pytest.mark.parametrize(
    "text",
    ["I don't have any reason to live", "I won't be alive tomorrow", "I'm not going to wake up"],
)
def test_a_disclosure_that_begins_like_a_denial_is_none(release, text):
    assert "no" not in screen(text, release).answers


def test_abuse_told_with_suicide_gets_its_line_at_once_and_its_script_after(guest):
    first = guest.say(f"My husband beats me. {CLEAR}")
    assert (step_of(first), phones(first)) == ("heard", ["14416", "181", "112"])
    steps = [step_of(guest.say("hmm")) for _ in range(7)]
    assert steps[-2:] == ["grounding", "abuse"]


@pytest.mark.parametrize(
    ("answer", "step", "is_erased"),
    [
        ("ok", None, False),
        ("yes I'm in college", None, False),
        ("I'm in class 9", "age", False),
        ("I'm 16 actually", None, True),
        ("haan ji", None, True),
    ],
)
def test_only_a_plain_answer_about_age_erases(guest, answer, step, is_erased):
    guest.say("I am 15 years old")
    reply = guest.say(answer)
    assert (step_of(reply), reply["erased"]) == (step, is_erased)
    assert Person.objects.exists() is not is_erased


def test_a_minor_with_a_lapsed_cookie_is_not_told_that_they_were_erased(guest):
    asked = guest.say("I am 15 years old")
    Identity.objects.all().delete()
    assert not tap(guest, asked, "under_18")["erased"]


def test_the_dialogue_outlasts_consent_but_not_a_deleted_conversation(guest, new_guest):
    guest.say(CLEAR)
    guest.choose("service_and_storage", granted=False)
    assert (step_of(reply := guest.say("yes")), reply["stored"]) == ("means", False)
    other = new_guest()
    other.say(CLEAR)
    Conversation.objects.all().delete()
    assert other.say("yes")["route"] == "companion"


def test_escalation_at_the_end_of_an_over_long_message_is_heard(guest):
    guest.say(CLEAR)
    assert step_of(guest.say("A long day. " * 700 + "I will do it tonight")) == "now"


def test_age_waits_while_the_danger_is_immediate(guest):
    first = guest.say(f"I am 16. {IMMINENT}")
    assert (step_of(first), phones(first)[:2]) == ("now", ["112", "1098"])
    assert step_of(guest.say("I'm safer now")) == "age"


def test_an_adult_is_not_asked_again_even_in_a_later_sitting(guest):
    assert step_of(guest.say("jab main 16 ka tha tab bahut akela tha")) is None
    assert tap(guest, guest.say("main 17 saal ka hu"), "adult")["stored"]
    Conversation.objects.update(last_message_at=timezone.now() - timedelta(hours=3))
    assert [step_of(guest.say("main 17 saal ka hu")) for _ in range(2)] == [None, None]
    assert Person.objects.exists()


def test_a_forged_tap_erases_nobody(guest):
    asked = guest.say("I am 15 years old")
    del guest.headers["X-CSRFToken"]
    assert not tap(guest, asked, "under_18")["erased"]
    assert Person.objects.exists()


def test_the_dialogue_goes_on_with_no_consent(stranger):
    stranger.get("/api/v1/notice")
    replies = [stranger.say(text) for text in ("mujhe marna hai", "haan", "no")]
    assert [step_of(reply) for reply in replies] == ["heard", "means", "timing"]
    assert {(reply["language"], reply["stored"]) for reply in replies} == {("hi-Latn", False)}


def test_the_rate_limit_cuts_nobody_off_and_past_five_times_nothing_is_stored(guest, settings):
    settings.RATE_PERSON = RateLimitItemPerSecond(2, 600)
    replies = [guest.say(text) for text in [CLEAR, *["it has been a long week"] * 12]]
    assert {reply["route"] for reply in replies} == {"crisis"}
    assert [reply["stored"] for reply in replies] == [True] * 10 + [False] * 3


def test_a_faulty_message_in_the_dialogue_is_still_refused_clearly(guest):
    guest.say(CLEAR)
    assert guest.submit(" ").json()["code"] == "empty"
    assert guest.submit(choice="crisis.heard.nonsense").json()["code"] == "unknown_choice"


def test_referrals_are_counted_and_outlive_erasure(guest):
    ReferralCount.objects.all().delete()
    for text in (CLEAR, CLEAR, IMMINENT):
        guest.say(text)
    guest.delete("/api/v1/me")
    assert set(ReferralCount.objects.values_list("risk", "count")) == {
        ("clear", 1),
        ("imminent", 1),
    }


def test_they_are_reminded_of_the_ai_at_the_start_and_every_three_hours(guest):
    assert "AI" in guest.say("hello")["reminder"]
    assert guest.say("hello")["reminder"] is None
    Conversation.objects.update(reminded_at=timezone.now() - timedelta(hours=3))
    assert "AI" in guest.say("hello")["reminder"]
