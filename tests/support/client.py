"""A client that uses only the public interface."""

import json
import time
import uuid

import httpx2
from websockets.sync.client import connect


def new_id():
    return str(uuid.uuid4())


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


class Client(httpx2.Client):
    def __init__(self, url, bearer=None):
        super().__init__(base_url=url, timeout=60, trust_env=False, verify=False)
        self.url = url
        if bearer:
            self.headers["Authorization"] = f"Bearer {bearer}"

    def join(self, **fields):
        version = self.get("/api/v1/notice").json()["version"]
        self.headers["X-CSRFToken"] = self.cookies["csrftoken"]
        guest = {"adult": True, "notice_version": version, **fields}
        self.post("/api/v1/guests", json=guest).raise_for_status()
        return self

    def register(self):
        return self.post("/api/v1/me/recovery-phrase").raise_for_status().json()["recovery_phrase"]

    def sign_in(self, **fields):
        self.get("/api/v1/notice")
        self.headers["X-CSRFToken"] = self.cookies["csrftoken"]
        return self.post("/api/v1/sessions", json=fields)

    def choose(self, purpose, granted):
        version = self.get("/api/v1/notice").json()["version"]
        choice = {"granted": granted, "notice_version": version}
        return self.put(f"/api/v1/me/consents/{purpose}", json=choice)

    def submit(self, text=None, **fields):
        message = {"id": new_id(), **({} if text is None else {"text": text}), **fields}
        return self.post_raw(json.dumps(message))

    def post_raw(self, body):
        headers = {"Content-Type": "application/json"}
        return self.post("/api/v1/messages", content=body, headers=headers)

    def say(self, text=None, **fields):
        return self.submit(text, **fields).raise_for_status().json()

    def thread(self):
        return self.get("/api/v1/messages").raise_for_status().json()["results"]

    def socket(self, origin=None, sock=None, headers=()):
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        url = f"{self.url.replace('http', 'ws')}/ws/chat/"
        headers = {"Cookie": cookies, **dict(headers)}
        return Socket(
            connect(
                url, sock=sock, origin=origin or self.url, additional_headers=headers, proxy=None
            )
        )


class Socket:
    def __init__(self, connection):
        self.connection = connection

    def __enter__(self):
        self.connection = self.connection.__enter__()
        return self

    def __exit__(self, *_):
        self.connection.close()

    def send(self, text=None, **fields):
        message = {"type": "message", "id": new_id(), "text": text, **fields}
        self.connection.send(json.dumps(message))
        return message["id"]

    def frame(self):
        return json.loads(self.connection.recv(timeout=90))

    def frames_of_upload(self, data, last, **header):
        self.connection.send(json.dumps({"id": new_id(), "bytes": len(data), **header}))
        if (frame := self.frame())["type"] != "ready":
            return [frame]
        for at in range(0, len(data), 65536):
            self.connection.send(data[at : at + 65536])
        return self.until(*last, "error")

    def upload(self, data, **header):
        return self.frames_of_upload(data, ["created", "reply"], **header)[-1]

    def speak(self, recording):
        return self.frames_of_upload(recording, ["spoken"], type="voice")

    def until(self, *kinds):
        frames = [self.frame()]
        while frames[-1]["type"] not in kinds:
            frames.append(self.frame())
        return frames

    def say(self, text=None, **fields):
        self.send(text, **fields)
        return self.until("reply", "error")
