"""Embeddings of examples, kept with the downloads so that a release encodes only what is new."""

import hashlib
import io
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from django.conf import settings

from content.files import write_atomically
from inference.encoder import ENCODER_ID, THREADS, Encoder, Vectors


def embed_examples(texts: Sequence[str], encoder: Encoder) -> Vectors:
    path = settings.CACHE_FOLDER / "embeddings" / f"{ENCODER_ID}.npz"
    known: dict[str, Vectors] = {}
    if path.exists():
        with np.load(path, allow_pickle=False) as saved:
            known = dict(zip(saved["keys"].tolist(), saved["vectors"], strict=True))
    keys = [hashlib.sha256(text.encode()).hexdigest()[:24] for text in texts]
    new = list(
        {key: text for key, text in zip(keys, texts, strict=True) if key not in known}.items()
    )
    if new:
        shares = [dict(new[start::THREADS]) for start in range(THREADS)]
        with ThreadPoolExecutor(THREADS) as threads:
            encoded = threads.map(encoder.encode, [list(share.values()) for share in shares])
            for share, vectors in zip(shares, encoded, strict=True):
                known.update(zip(share, vectors, strict=True))
        file = io.BytesIO()
        np.savez(file, keys=list(known), vectors=list(known.values()))
        write_atomically(path, file.getvalue())
    return np.array([known[key] for key in keys])
