"""Thinking-trap entries: who is never offered one, and when a model may reword one."""

from dataclasses import replace

import pytest

from content import live
from tests.support.dialogue import tap
from tests.support.provider import DRAFT, Says, verdict

WORRY = "I am so anxious that my career will be a disaster"
FITTED = "Worry can make a ruined career feel decided. If you like, picture one other ending."


@pytest.fixture
def only_reframe(release, provider, monkeypatch):
    def install(**changes):
        entry = next(each for each in release.pack.entries if "forecast" in each.key)
        pack = release.pack.model_copy(update={"entries": [entry.model_copy(update=changes)]})
        monkeypatch.setattr(live, "current", lambda: replace(release, pack=pack))
        return entry.text["en"]

    def write(body):
        is_reframe = "The entry:" in body["messages"][0]["content"]
        return Says([FITTED if is_reframe else DRAFT])

    provider.script["classify"] = verdict(emotion="anxious", theme="future", intensity=2)
    provider.script["generate"] = write
    return install


def offer(guest):
    return [guest.say(WORRY)["offer"] for _ in range(2)][-1]


def test_by_default_the_entry_s_own_words_are_offered(guest, provider, only_reframe):
    own_words = only_reframe()
    assert offer(guest)["text"] == own_words
    assert provider.asked("judge") == []


@pytest.mark.parametrize(
    ("verdicts", "is_fitted"),
    [(["true"], True), (["false", "true"], True), (["false", '"yes"'], False)],
)
def test_a_rewording_is_judged_with_one_redraft(guest, provider, only_reframe, verdicts, is_fitted):
    own_words, left = only_reframe(may_rephrase=True), list(verdicts)
    provider.script["judge"] = lambda _: Says([f'{{"adds_nothing": {left.pop(0)}}}'])
    assert offer(guest)["text"] == (FITTED if is_fitted else own_words)
    assert len(provider.asked("judge")) == len(verdicts)


@pytest.mark.parametrize("text", ["My husband beats me", "everyone would be better off without me"])
def test_none_is_offered_after_abuse_or_any_risk(guest, only_reframe, text):
    only_reframe()
    tap(guest, guest.say(text), "back")
    assert offer(guest) is None
