"""Whisper and Piper behind OpenAI's two audio routes, on loopback.

It is a process of its own, at low priority, so that transcription stalls nobody's turn. The
standard library's server is used because it never spools a body to disk.
"""

import json
import secrets
import threading
from email.parser import BytesParser
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from inference.speech.audio import decode
from inference.speech.piper import load_voices
from inference.speech.whisper import Whisper

MAX_BODY_BYTES = 2 << 20
# A recording that waits longer would be answered after its sender has given up.
QUEUE_SECONDS = 45


class SpeechServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, whisper_size: str) -> None:
        self.whisper, self.voices = Whisper(whisper_size), load_voices()
        self.listening, self.speaking = threading.Lock(), threading.Lock()
        super().__init__(("127.0.0.1", 0), _Handler)
        self.key = secrets.token_urlsafe()
        self.fields = {
            "name": "local-speech",
            "url": f"http://127.0.0.1:{self.server_port}/v1",
            "key": self.key,
            "transcribe_model": f"whisper-{whisper_size}",
            "speak_model": "piper",
            "voices": {language: language for language in self.voices},
            "seconds": 2 * QUEUE_SECONDS,
        }

    def handle_error(self, request: Any, client_address: Any) -> None:
        print("A speech request failed.")  # The usual traceback could quote its words.


class _Handler(BaseHTTPRequestHandler):
    server: SpeechServer
    disable_nagle_algorithm = True

    def log_message(self, *_: object) -> None:
        pass

    def do_POST(self) -> None:
        size = int(self.headers.get("Content-Length", 0))
        if not secrets.compare_digest(
            self.headers.get("Authorization", ""), f"Bearer {self.server.key}"
        ):
            self.send_error(HTTPStatus.UNAUTHORIZED)
        elif not 0 < size <= MAX_BODY_BYTES:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        elif self.path.endswith("/transcriptions"):
            self._transcribe(self.rfile.read(size))
        else:
            asked = json.loads(self.rfile.read(size))
            with self.server.speaking:
                sound = self.server.voices[asked["voice"]](asked["input"])
            self._answer("audio/mpeg", sound)

    def _transcribe(self, body: bytes) -> None:
        form: Any = BytesParser().parsebytes(
            f"Content-Type: {self.headers['Content-Type']}\n\n".encode() + body
        )
        parts = {
            part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
            for part in form.get_payload()
        }
        if not self.server.listening.acquire(timeout=QUEUE_SECONDS):
            return self.send_error(HTTPStatus.SERVICE_UNAVAILABLE)
        try:
            text = self.server.whisper.transcribe(
                decode(parts["file"]), parts.get("language", b"").decode()
            )
        finally:
            self.server.listening.release()
        return self._answer("application/json", json.dumps({"text": text}).encode())

    def _answer(self, content_type: str, body: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
