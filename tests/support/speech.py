"""Real Whisper and Piper, recordings as browsers make them, and scripted hosted services."""

import io
import json
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av
import numpy as np
import pytest

from inference.providers import SpeechProvider
from inference.speech.audio import RATE
from inference.speech.piper import load_voices
from inference.speech.server import SpeechServer

CODECS = {"webm": "libopus", "ogg": "libopus", "mp4": "aac", "wav": "pcm_s16le"}
voices = cache(load_voices)


@cache
def spoken(text):
    resampler = av.AudioResampler("flt", "mono", RATE)
    frames = av.open(io.BytesIO(voices()["en"](text))).decode(audio=0)
    return np.hstack(
        [each.to_ndarray()[0] for frame in frames for each in resampler.resample(frame)]
    )


def recording(samples, kind="webm"):
    frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "flt", "mono")
    frame.sample_rate, file = RATE, io.BytesIO()
    with av.open(file, "w", kind) as container:
        stream = container.add_stream(CODECS[kind], RATE, layout="mono")
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


@pytest.fixture(scope="session")
def speech_server():
    with SpeechServer("base") as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def local_speech(speech_server, settings):
    settings.SPEECH_PROVIDERS = [SpeechProvider.model_validate(speech_server.fields)]


class ScriptedSpeech(ThreadingHTTPServer):
    """`answer` maps a request's path and body to a status and a body."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests, self.answer = [], None
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def as_setting(self, **fields):
        usual = {"name": "hosted", "url": f"http://127.0.0.1:{self.server_port}", "key": "k"}
        usual |= {
            "transcribe_model": "ears",
            "speak_model": "mouth",
            "voices": {"en": "v", "hi": "v"},
        }
        return SpeechProvider.model_validate(usual | fields)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((self.path, self.headers, body))
        status, answer = self.server.answer(self.path, body)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(answer if isinstance(answer, bytes) else json.dumps(answer).encode())


@pytest.fixture
def hosted():
    with ScriptedSpeech() as server:
        yield server
        server.shutdown()
