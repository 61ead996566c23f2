"""From the end of speech to the first sound of the reply, by stage, against the bare models.

Run with: .venv/bin/python -m benchmarks.voice
"""

import json
import os
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import openai

from bandhu.stack.processes import free_port
from inference.speech.audio import decode
from inference.speech.whisper import Whisper
from tests.support.client import Client, eventually, new_id
from tests.support.provider import DRAFT, Says, ScriptedProvider, verdict
from tests.support.speech import recording, spoken, voices
from tests.support.stack import bandhu_up

FIRST_TOKEN_SECONDS = 0.8
TURNS = 12
TARGET = 0.15
STAGES = {"heard": "words heard", "sentence": "first sentence", "speech": "first sound"}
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


def bare_stages(whisper, client, samples):
    marks = [time.perf_counter()]
    text = whisper.transcribe(samples)
    marks.append(time.perf_counter())
    bare_call(client, text)
    marks.append(time.perf_counter())
    voices()["en"](DRAFT.partition(".")[0] + ".")
    return [*marks, time.perf_counter()]


def our_stages(socket, clip):
    marks, firsts = [time.perf_counter()], {}
    socket.connection.send(json.dumps({"type": "voice", "id": new_id(), "bytes": len(clip)}))
    assert socket.frame()["type"] == "ready"
    socket.connection.send(clip)
    while (frame := socket.frame())["type"] != "spoken":
        assert frame["type"] != "error"
        assert frame.get("source", "model") == "model"
        assert frame.get("audio", True)
        firsts.setdefault(frame["type"], time.perf_counter())
    return marks + [firsts[kind] for kind in STAGES]


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    whisper, port, seconds = Whisper("small"), free_port(), defaultdict(list)
    with ScriptedProvider() as provider, tempfile.TemporaryDirectory() as folder:
        provider.script["generate"] = Says([FIRST_TOKEN_SECONDS, DRAFT])
        provider.script["classify"] = verdict(FIRST_TOKEN_SECONDS)
        role, home = {"X-Bandhu-Role": "generate"}, Path(folder) / "home"
        direct = openai.OpenAI(base_url=provider.url, api_key="none", default_headers=role)
        with bandhu_up(home, port, speech=True, BANDHU_LLM_URL=provider.url, BANDHU_LLM_MODEL="m"):
            eventually((home / "local-speech.json").exists, 600)
            for turn in range(TURNS):
                clip = recording(spoken(MESSAGES[turn % len(MESSAGES)]))
                with Client(f"http://localhost:{port}") as guest, guest.join().socket() as socket:
                    runs = {
                        "bare": bare_stages(whisper, direct, decode(clip)),
                        "ours": our_stages(socket, clip),
                    }
                for side, marks in runs.items():
                    seconds[side, "in all"].append(marks[-1] - marks[0])
                    for at, stage in enumerate(STAGES.values()):
                        seconds[side, stage].append(marks[at + 1] - marks[at])
    for stage in (*STAGES.values(), "in all"):
        bare, ours = (statistics.median(seconds[side, stage]) for side in ("bare", "ours"))
        print(f"{stage:15} bare {bare:.2f} s, Bandhu {ours:.2f} s")
    share = 1 - bare / ours
    print(f"Bandhu's share, by medians over {TURNS} turns: {share:.1%} (target {TARGET:.0%})")
    return share > TARGET


if __name__ == "__main__":
    raise SystemExit(main())
