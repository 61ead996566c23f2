"""Fits a release's classifiers to its examples."""

import hashlib
from collections.abc import Sequence

import numpy as np
from django.conf import settings
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from content import classifiers
from content.classifiers import BUCKETS, Classifier, Features, gram_matrix, weighted
from content.files import write_atomically
from content.pack import Example
from inference.encoder import Encoder

INVERSE_REGULARISATION = 20


def fitted_weights(examples: Sequence[Example], encoder: Encoder | None) -> bytes:
    """Every classifier's weights. They are cached with the downloads, so a new home is quick."""
    digest = hashlib.sha256("".join(row.model_dump_json() for row in examples).encode())
    name = f"{classifiers.variant(encoder is not None)}-{digest.hexdigest()[:24]}.npz"
    cached = settings.CACHE_FOLDER / "classifiers" / name
    if not cached.exists():
        write_atomically(cached, classifiers.to_bytes(fit_all(examples, encoder)))
    return bytes(cached.read_bytes())


def fit_all(examples: Sequence[Example], encoder: Encoder | None) -> dict[str, Classifier]:
    fitted = {}
    texts = [example.text for example in examples]
    grams, vectors = gram_matrix(texts), encoder.encode(texts) if encoder else None
    for name in sorted({name for example in examples for name in example.labels}):
        rows = [row for row, example in enumerate(examples) if name in example.labels]
        features = Features(grams[rows], None if vectors is None else vectors[rows])
        fitted[name] = fit(features, [examples[row].labels[name] for row in rows])
    return fitted


def fit(features: Features, labels: Sequence[str]) -> Classifier:
    counts = features.grams.sum(axis=0)
    rarity = (np.log((1 + len(labels)) / (1 + counts)) + 1).astype(np.float32)
    seen = np.flatnonzero(counts)
    columns = [weighted(features.grams, rarity)[:, seen]]
    if features.vectors is not None:
        columns.append(sparse.csr_array(features.vectors))
    model = LogisticRegression(C=INVERSE_REGULARISATION, max_iter=500)
    model.fit(sparse.hstack(columns, format="csr"), labels)

    weights, bias = model.coef_.T.astype(np.float32), model.intercept_.astype(np.float32)
    if len(model.classes_) == 2:  # scikit-learn gives two classes one column.
        weights, bias = np.pad(weights, ((0, 0), (1, 0))), np.pad(bias, (1, 0))
    gram_weights = np.zeros((BUCKETS, len(bias)), dtype=np.float32)
    gram_weights[seen] = weights[: len(seen)]
    return Classifier(model.classes_, rarity, gram_weights, weights[len(seen) :], bias)
