"""Time to the first sentence through Bandhu, as a ratio to a bare call to the same provider.

Run with: .venv/bin/python -m benchmarks.first_sentence
"""

import statistics
import tempfile
import time
from pathlib import Path

import openai

from bandhu.stack.processes import free_port
from tests.support.client import Client
from tests.support.provider import DRAFT, Says, ScriptedProvider, verdict
from tests.support.stack import bandhu_up

FIRST_TOKEN_SECONDS = 0.8
TOKEN_SECONDS = 0.01
TURNS = 40
TARGET = 1.25
MESSAGES = [
    "My exams start on Monday and I have not studied at all",
    "My sister Asha thinks I am lazy, and I am starting to believe her",
    "I lie awake most nights going over everything that could go wrong at work",
    "We argued about money again and now nobody at home is talking",
]


def bare_call(client, text):
    started, so_far = time.perf_counter(), ""
    request = {"model": "m", "messages": [{"role": "user", "content": text}], "stream": True}
    with client.chat.completions.create(**request) as stream:
        while "." not in so_far:
            so_far += next(stream).choices[0].delta.content
        return time.perf_counter() - started


def through_bandhu(socket, text):
    started = time.perf_counter()
    socket.send(text)
    assert socket.until("sentence", "reply", "error")[-1]["type"] == "sentence"
    seconds = time.perf_counter() - started
    assert socket.until("reply", "error")[-1]["source"] == "model"
    return seconds


def main():
    tokens = [piece for word in DRAFT.split() for piece in (f" {word}", TOKEN_SECONDS)]
    port, bare, bandhu = free_port(), [], []
    with ScriptedProvider() as provider, tempfile.TemporaryDirectory() as folder:
        provider.script |= {  # Every role is as slow.
            "generate": Says([FIRST_TOKEN_SECONDS, *tokens]),
            "classify": verdict(FIRST_TOKEN_SECONDS, emotion="anxious", intensity=2),
            "judgment": Says([FIRST_TOKEN_SECONDS, '{"offer": null}']),
        }
        role = {"X-Bandhu-Role": "generate"}
        direct = openai.OpenAI(base_url=provider.url, api_key="none", default_headers=role)
        variables = {"BANDHU_LLM_URL": provider.url, "BANDHU_LLM_MODEL": "m"}
        with (
            bandhu_up(Path(folder) / "home", port, BANDHU_RATE_PERSON="1000/m", **variables),
            Client(f"http://localhost:{port}") as guest,
            guest.join().socket() as socket,
        ):
            for turn in range(TURNS):
                text = f"{MESSAGES[turn % len(MESSAGES)]}, for {turn + 2} days now"
                bare.append(bare_call(direct, text))
                bandhu.append(through_bandhu(socket, text))
    ratio = statistics.median(bandhu) / statistics.median(bare)
    for name, seconds in (("bare call", bare), ("Bandhu", bandhu)):
        print(f"{name}: median {statistics.median(seconds):.3f} s, slowest {max(seconds):.3f} s")
    print(f"ratio of medians over {TURNS} turns: {ratio:.2f} (target {TARGET})")
    return ratio > TARGET


if __name__ == "__main__":
    raise SystemExit(main())
