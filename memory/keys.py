"""AES-GCM under named keys. Each ciphertext is bound to its row, so none can be moved."""

import base64
import secrets
from dataclasses import dataclass, field

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.core.exceptions import ImproperlyConfigured

KEY_BYTES = 32
NONCE_BYTES = 12


def encrypt(key: bytes, plaintext: bytes, *, bound_to: object) -> bytes:
    nonce = secrets.token_bytes(NONCE_BYTES)
    return nonce + AESGCM(key).encrypt(nonce, plaintext, str(bound_to).encode())


def decrypt(key: bytes, sealed: bytes | memoryview, *, bound_to: object) -> bytes:
    nonce, ciphertext = bytes(sealed[:NONCE_BYTES]), bytes(sealed[NONCE_BYTES:])
    return AESGCM(key).decrypt(nonce, ciphertext, str(bound_to).encode())


def new_key_setting() -> str:
    key = base64.urlsafe_b64encode(secrets.token_bytes(KEY_BYTES)).decode()
    return f"{secrets.token_hex(4)}:{key}"


@dataclass(frozen=True)
class Keyring:
    """The first key encrypts. The others still decrypt what they once did."""

    keys: dict[str, bytes] = field(repr=False)

    @classmethod
    def parse(cls, name: str, setting: str) -> "Keyring":
        try:
            pairs = (item.split(":") for item in setting.replace(",", " ").split())
            keys = {key_id: base64.urlsafe_b64decode(key) for key_id, key in pairs}
        except ValueError:
            keys = {}
        if not keys or any(len(key) != KEY_BYTES for key in keys.values()):
            raise ImproperlyConfigured(
                f"{name} must be id:key pairs with commas between, each key 32 bytes in base64."
            )
        return cls(keys)

    @property
    def current_id(self) -> str:
        return next(iter(self.keys))

    def seal(self, plaintext: bytes, *, bound_to: object) -> tuple[str, bytes]:
        return self.current_id, encrypt(self.keys[self.current_id], plaintext, bound_to=bound_to)

    def open(self, key_id: str, sealed: bytes | memoryview, *, bound_to: object) -> bytes:
        return decrypt(self.keys[key_id], sealed, bound_to=bound_to)
