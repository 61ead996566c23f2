"""AES-GCM for a file too large to hold. No piece can be altered, moved or cut off unnoticed."""

import io
from collections.abc import Iterator
from itertools import count
from typing import IO, Any

from memory.keys import NONCE_BYTES, decrypt, encrypt

PIECE_BYTES = 1 << 20
_TAG_BYTES = 16


class SealingWriter(io.RawIOBase):
    """Closing it writes the last piece, which is always a short one, and leaves `file` open."""

    def __init__(self, file: IO[bytes], key: bytes) -> None:
        self._file, self._key = file, key
        self._waiting, self._numbers = bytearray(), count()
        self._size = 0

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._size

    def write(self, data: Any) -> int:
        self._waiting += data
        self._size += len(data)
        while len(self._waiting) >= PIECE_BYTES:
            self._seal_a_piece()
        return len(data)

    def close(self) -> None:
        if not self.closed:
            self._seal_a_piece()
        super().close()

    def _seal_a_piece(self) -> None:
        piece = bytes(self._waiting[:PIECE_BYTES])
        del self._waiting[:PIECE_BYTES]
        self._file.write(encrypt(self._key, piece, bound_to=next(self._numbers)))


def unsealed(file: IO[bytes], key: bytes) -> Iterator[bytes]:
    for number in count():
        yield (
            piece := decrypt(
                key, file.read(NONCE_BYTES + PIECE_BYTES + _TAG_BYTES), bound_to=number
            )
        )
        if len(piece) < PIECE_BYTES:
            return
