"""An OpenAI-compatible server on loopback that answers as a test scripts it."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from inference.providers import Embedder, Provider

DRAFT = "That sounds like a long day. What was the hardest part?"


@dataclass
class Says:
    """Text in pieces. A number among them is a pause in seconds, and an Event is waited for."""

    pieces: list
    finish_reason: str | None = "stop"


@dataclass
class Raw:
    status: int
    body: bytes = b""
    content_type: str = "application/json"


def verdict(*before, **fields):
    calm = {"emotion": None, "theme": None, "intensity": 0, "risk": "none", "special_case": None}
    return Says([*before, json.dumps(calm | fields)])


class ScriptedProvider(ThreadingHTTPServer):
    """`script` maps a role to an answer, or to a function from the request's body to one."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.pages = {"/health": (200, ""), "/v1/models": (200, "{}")}
        self.script = {
            "generate": Says([DRAFT]),
            "classify": verdict(),
            "evaluate": Says(["{}"]),
            "judgment": Says(['{"offer": null}']),
        }
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def as_setting(self, **fields):
        name = f"scripted-{self.server_port}"
        return Provider.model_validate({"name": name, "url": self.url, "model": "m", **fields})

    def asked(self, role):
        return [body for asked_role, body in self.requests if asked_role == role]

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        status, body = self.server.pages.get(self.path, (404, ""))
        self._start(status, "text/plain")
        self.wfile.write(body.encode())

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        role = self.headers["X-Bandhu-Role"] or self.path
        self.server.headers = self.headers
        self.server.requests.append((role, body))
        answer = self.server.script[role]
        answer = answer(body) if callable(answer) else answer
        with suppress(ConnectionError):
            if isinstance(answer, Raw):
                self._start(answer.status, answer.content_type)
                self.wfile.write(answer.body)
            elif body.get("stream"):
                self._stream(answer)
            else:
                message = {"role": "assistant", "content": "".join(_paced(answer.pieces))}
                choice = {"index": 0, "message": message, "finish_reason": answer.finish_reason}
                usage = {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}
                self._start(200, "application/json")
                self.wfile.write(json.dumps({"choices": [choice], "usage": usage}).encode())

    def _start(self, status, content_type):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()

    def _stream(self, answer):
        self._start(200, "text/event-stream")
        for piece in _paced(answer.pieces):
            self._event({"index": 0, "delta": {"content": piece}})
        if answer.finish_reason:
            self._event({"index": 0, "delta": {}, "finish_reason": answer.finish_reason})
            self.wfile.write(b"data: [DONE]\n\n")

    def _event(self, choice):
        self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())


def _paced(pieces):
    for piece in pieces:
        if isinstance(piece, str):
            yield piece
        elif isinstance(piece, threading.Event):
            piece.wait(30)
        else:
            time.sleep(piece)


def embedder(provider, **fields):
    def vectors(body):
        return [[1.0, float("sip" in text), 0.0] for text in body["input"]]

    def openai_style(body):
        rows = [{"index": at, "embedding": each} for at, each in enumerate(vectors(body))]
        return Raw(200, json.dumps({"data": rows[::-1]}).encode())

    provider.script["/v1/embeddings"] = openai_style
    provider.script["/api/embed"] = lambda body: Raw(
        200, json.dumps({"embeddings": vectors(body)}).encode()
    )
    return Embedder.model_validate(
        {"name": "e", "url": provider.url, "model": "m", "dimensions": 3} | fields
    )
