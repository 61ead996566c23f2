"""Google's side of Firebase Auth, on loopback: a signing key, its certificate, and deletions."""

import json
import threading
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

PROJECT = "demo-bandhu"
KEY, OTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


def token(uid="uid-of-one", *, provider="password", key=KEY, **claims):
    now = int(time.time())
    usual = {"sub": uid, "aud": PROJECT, "iss": f"https://securetoken.google.com/{PROJECT}"}
    usual |= {"iat": now, "auth_time": now, "exp": now + 3600, "email": "zebra@example.com"}
    usual |= {"firebase": {"sign_in_provider": provider}}
    return jwt.encode(usual | claims, key, "RS256" if key else "none", headers={"kid": "one"})


def _certificate():
    name, now = x509.Name.from_rfc4514_string("CN=test"), datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, KEY.public_key(), 1, now, now + timedelta(days=1))
    return builder.sign(KEY, hashes.SHA256()).public_bytes(serialization.Encoding.PEM).decode()


class ScriptedFirebase(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.is_down, self.deleted = f"http://127.0.0.1:{self.server_port}", False, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self._answer({"one": _certificate()})

    def do_OPTIONS(self):
        self._answer({})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "accounts:delete" not in self.path:
            return self._answer({"idToken": token(body["email"].partition("@")[0])})
        if not self.server.is_down:
            self.server.deleted.append(body["localId"])
        return self._answer({"kind": "deleted"})

    def _answer(self, body):
        self.send_response(403 if self.server.is_down else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Access-Control-Allow-Headers", "*")
        self.end_headers()
        self.wfile.write(json.dumps({} if self.server.is_down else body).encode())
