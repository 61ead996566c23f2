"""A reply, as both transports send it."""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

from content.helplines import Helpline
from content.tags import Redirect
from inference.providers import Language

Risk = Literal["none", "possible", "clear", "imminent"]
RISKS: tuple[Risk, ...] = get_args(Risk)


def highest(*risks: Risk) -> Risk:
    return max(risks, key=RISKS.index, default="none")


class Offer(BaseModel):
    key: str
    text: str
    citation: str


class Choice(BaseModel):
    id: str
    label: str


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)

    text: str
    language: Language
    source: Literal["model", "library"] = "library"
    route: Literal["companion", "crisis", Redirect] = "companion"
    risk: Risk = "none"
    stored: bool = True
    offer: Offer | None = None
    choices: list[Choice] = []
    helplines: list[Helpline] = []
