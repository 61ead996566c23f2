"""Finds a model's files: in the operator's folder if it is there, else from huggingface.co."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings


@dataclass(frozen=True)
class HubModel:
    repository: str
    files: Sequence[str]
    revision: str = "main"

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]


def own_folder(model: HubModel) -> Path | None:
    """The operator's copy of the model, if BANDHU_MODELS holds one."""
    folder = settings.MODELS_FOLDER and settings.MODELS_FOLDER / model.name
    return folder if folder and folder.is_dir() else None


def fetch(model: HubModel, into: Path) -> Path:
    """The folder that holds the model's files, downloading them `into` a folder if need be."""
    if folder := own_folder(model):
        return folder
    from huggingface_hub import hf_hub_download  # Slow to import, and web processes never fetch.

    for file in model.files:
        hf_hub_download(model.repository, file, revision=model.revision, local_dir=into)
    return into
