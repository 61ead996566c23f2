"""Reads the starter pack, the model-drafted content that ships with Bandhu."""

import csv
import json
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from content.pack import Example, Pack
from inference.providers import LANGUAGES, Language

FOLDER = Path(__file__).parent
_KINDS_OF_LINE = ("replies", "crisis", "companion")


@cache
def starter_pack() -> Pack:
    examples = [row for path in sorted(FOLDER.glob("*/*.tsv")) for row in _examples(path)]
    return without_examples().model_copy(update={"examples": examples})


@cache
def without_examples() -> Pack:
    return Pack(
        patterns={path.stem: _patterns(path) for path in sorted(FOLDER.glob("patterns/*.toml"))},
        examples=[],
        lines={language: _lines(language) for language in LANGUAGES},
        redirects=_read(FOLDER / "redirects.toml"),
        entries=[row for path in sorted(FOLDER.glob("library/*")) for row in _read(path)["entry"]],
        prompts=_read(FOLDER / "prompts.toml"),
    )


def starter_cases(kind: str) -> list[dict[str, Any]]:
    with (FOLDER / "cases" / f"{kind}.jsonl").open(encoding="utf-8") as file:
        return list(map(json.loads, file))


def _read(path: Path) -> Any:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _patterns(path: Path) -> list[Any]:
    return [
        {"label": label, "language": language, "pattern": pattern}
        for label, languages in _read(path).items()
        for language, patterns in languages.items()
        for pattern in patterns
    ]


def _examples(path: Path) -> Iterator[Example]:
    """A file's name starts with its language. Each column but `text` is a classifier's label."""
    language = path.name.partition(".")[0]
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            text = row.pop("text")
            yield Example.model_validate({"language": language, "text": text, "labels": row})


def _lines(language: Language) -> dict[str, list[str]]:
    tables = (_read(FOLDER / kind / f"{language}.toml") for kind in _KINDS_OF_LINE)
    return {key: wordings for table in tables for key, wordings in _flattened(table)}


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, list[str]]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
