"""Embeddings from a hosted model. They may serve retrieval, but never the safety gate."""

from collections.abc import Sequence
from typing import Any

import httpx2
import numpy as np

from inference.attempts import Attempt, kind_of
from inference.completions import client_for
from inference.encoder import Vectors
from inference.providers import Embedder

BATCH = 50


class DimensionError(ValueError):
    pass


async def embed(
    embedder: Embedder,
    texts: Sequence[str],
    *,
    is_query: bool,
    attempts: list[Attempt] | None = None,
) -> Vectors:
    rows: list[Any] = []
    attempt = Attempt(embedder, embedder.model)
    if attempts is not None:
        attempts.append(attempt)
    try:
        for start in range(0, len(texts), BATCH):
            rows += await _batch(embedder, list(texts[start : start + BATCH]), is_query)
        attempt.failure = ""
    except Exception as error:
        attempt.failure = kind_of(error)
        raise
    finally:
        attempt.end()
    if wrong := {len(row) for row in rows} - {embedder.dimensions}:
        raise DimensionError(
            f"{embedder.model} gave {min(wrong)} dimensions, not {embedder.dimensions}"
        )
    return np.array(rows, np.float32).reshape(len(texts), embedder.dimensions)


async def _batch(embedder: Embedder, texts: list[str], is_query: bool) -> list[list[float]]:
    extra: dict[str, Any] = (
        {"dimensions": embedder.dimensions} if embedder.asks_for_dimensions else {}
    )
    client = client_for(embedder)
    if embedder.dialect == "ollama":
        url = str(httpx2.URL(str(embedder.url)).join("/api/embed"))
        body = {"model": embedder.model, "input": texts, **extra}
        answer: Any = await client.post(url, body=body, cast_to=object)
        return list(answer["embeddings"])
    if embedder.dialect == "nim":
        extra |= {"input_type": "query" if is_query else "passage", "truncate": "END"}
    found = await client.embeddings.create(
        model=embedder.model, input=texts, encoding_format="float", extra_body=extra
    )
    return [each.embedding for each in sorted(found.data, key=lambda each: each.index)]
