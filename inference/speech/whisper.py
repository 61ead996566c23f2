"""Whisper on CTranslate2, held to English and Hindi."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from ctranslate2.specs import whisper_spec
from django.conf import settings
from faster_whisper.audio import pad_or_trim
from faster_whisper.feature_extractor import FeatureExtractor
from filelock import FileLock
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from inference.hub import HubModel, fetch
from inference.speech.audio import RATE, Samples

FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
# In the byte-level vocabulary, these begin the letters of the Arabic script.
_URDU_BYTES = set("ØÙÚÛ")
# Hindi takes several tokens a syllable. A limit by length ends a loop of repeated words early.
TOKENS_A_SECOND, MOST_TOKENS = 25, 220
SHORTEST_HALF = 5 * RATE
_LOOP = re.compile(r"((?:\S+ ){1,12}?)\1{2,}")
SURE_OF_ENGLISH = 0.5


class Whisper:
    def __init__(self, size: str) -> None:
        folder = _installed(size)
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8")
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        self._tokens = Tokenizer.from_file(str(folder / "tokenizer.json"))
        vocabulary = self._tokens.get_vocab()
        self._never = [-1, *(at for token, at in vocabulary.items() if _URDU_BYTES & set(token))]

    def transcribe(self, samples: Samples, language: str | None = None) -> str:
        """Up to 30 seconds. It is encoded once, for telling the language and for the words."""
        features = np.ascontiguousarray(pad_or_trim(self._features(samples)))[None]
        encoded = self._model.encode(ctranslate2.StorageView.from_array(features))
        if language not in {"en", "hi"}:
            chances = dict(self._model.detect_language(encoded)[0])
            # Hindi is often taken for Urdu, and to call it English would translate it.
            language = "en" if chances["<|en|>"] > SURE_OF_ENGLISH else "hi"
        prompt = ["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]
        most = min(MOST_TOKENS, 12 + TOKENS_A_SECOND * len(samples) // RATE)
        # CTranslate2 writes at most half of `max_length`.
        (result,) = self._model.generate(
            encoded, [prompt], beam_size=1, max_length=2 * most, suppress_tokens=self._never
        )
        tokens = result.sequences_ids[0]
        if len(tokens) >= MOST_TOKENS:  # The end was cut off, and a disclosure often comes last.
            middle = len(samples) // 2
            if middle > SHORTEST_HALF:
                return " ".join(
                    self.transcribe(half, language)
                    for half in (samples[: middle + RATE // 2], samples[middle - RATE // 2 :])
                )
        return without_loops(str(self._tokens.decode(tokens)).replace("\ufffd", "").strip())


def without_loops(text: str) -> str:
    """Whisper sometimes repeats a few words without end. Said twice, they still count."""
    return _LOOP.sub(r"\1\1", f"{text} ").strip()


def _installed(size: str) -> Path:
    folder = Path(settings.CACHE_FOLDER, "models", f"whisper-{size}-int8")
    download, staging = folder.with_suffix(".download"), folder.with_suffix(".staging")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            checkpoint = fetch(HubModel(f"openai/whisper-{size}", FILES), download)
            staging.mkdir(exist_ok=True)
            _convert(checkpoint, staging)
            shutil.copyfile(checkpoint / "tokenizer.json", staging / "tokenizer.json")
            staging.rename(folder)
            shutil.rmtree(download, ignore_errors=True)
    return folder


def _convert(checkpoint: Path, destination: Path) -> None:
    """As `inference.bert` does, from plain arrays, so that it needs no torch."""
    config, generation = (json.loads((checkpoint / name).read_bytes()) for name in FILES[:2])
    weights = {
        name.removeprefix("model."): array.astype(np.float32, copy=False)
        for name, array in load_file(checkpoint / FILES[3]).items()
    }

    def set_linear(spec: Any, *names: str) -> None:
        matrices = [weights[f"{name}.weight"] for name in names]
        # The keys' projection has no bias.
        biases = [
            weights.get(f"{name}.bias", np.zeros(len(matrices[0]), np.float32)) for name in names
        ]
        spec.weight, spec.bias = np.concatenate(matrices), np.concatenate(biases)

    def set_norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def set_attention(spec: Any, at: str, *groups: str) -> None:
        for linear, group in zip(spec.linear, [*groups, "out"], strict=True):
            set_linear(linear, *(f"{at}.{part}_proj" for part in group.split()))
        set_norm(spec.layer_norm, f"{at}_layer_norm")

    sizes = (
        config[f"{side}_{what}"]
        for side in ("encoder", "decoder")
        for what in ("layers", "attention_heads")
    )
    model = whisper_spec.WhisperSpec(*sizes)
    for name in ("conv1", "conv2"):
        set_linear(getattr(model.encoder, name), f"encoder.{name}")
    model.decoder.embeddings.weight = model.decoder.projection.weight = weights[
        "decoder.embed_tokens.weight"
    ]
    for side, spec in (("encoder", model.encoder), ("decoder", model.decoder)):
        spec.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        set_norm(spec.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(spec.layer):
            at = f"{side}.layers.{number}"
            set_attention(layer.self_attention, f"{at}.self_attn", "q k v")
            if side == "decoder":
                set_attention(layer.attention, f"{at}.encoder_attn", "q", "k v")
            set_linear(layer.ffn.linear_0, f"{at}.fc1")
            set_linear(layer.ffn.linear_1, f"{at}.fc2")
            set_norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")

    tokens = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
    model.register_vocabulary([tokens.id_to_token(at) for at in range(config["vocab_size"])])
    model.config.suppress_ids = generation["suppress_tokens"]
    model.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    model.config.lang_ids = sorted(generation["lang_to_id"].values())
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(destination))
