"""Which providers exist, and which of them serve a role in a language."""

import tomllib
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from pydantic import BaseModel, ConfigDict, Field, HttpUrl, SecretStr, ValidationError

Language = Literal["en", "hi", "hi-Latn"]
LANGUAGES: tuple[Language, ...] = get_args(Language)


class Role(StrEnum):
    CLASSIFY = "classify"
    JUDGMENT = "judgment"
    GENERATE = "generate"
    JUDGE = "judge"
    SUMMARIZE = "summarize"
    EVALUATE = "evaluate"


class Endpoint(BaseModel):
    """docs/configuration.md describes each field, here and below."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(pattern=r"^[\w.-]{1,64}$")
    url: HttpUrl
    key: SecretStr = SecretStr("")
    key_variable: str = ""
    region: str = Field(default="", max_length=80)

    @property
    def is_outside(self) -> bool:
        """One on loopback that has a region is a tunnel or a gateway to somewhere else."""
        return bool(self.region) or self.url.host not in {"localhost", "127.0.0.1", "[::1]"}


class SpeechProvider(Endpoint):
    dialect: Literal["openai", "sarvam"] = "openai"
    transcribe_model: str = Field(default="", max_length=200)
    speak_model: str = Field(default="", max_length=200)
    voices: dict[Language, str] = {}
    seconds: float = Field(default=20, gt=0)


class Provider(Endpoint):
    """An OpenAI-compatible chat model."""

    model: str = Field(min_length=1, max_length=200)
    roles: frozenset[Role] = frozenset(Role)
    languages: frozenset[Language] = frozenset(LANGUAGES)
    stall_seconds: float = Field(default=5, gt=0)
    max_messages: int = Field(default=12, ge=1)
    one_at_a_time: bool = False
    thinks_aloud: bool = False
    structured_output: bool = True
    stream_usage: bool = False
    extra_body: dict[str, Any] = {}


class _ProvidersFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    provider: list[Provider] = []
    speech: list[SpeechProvider] = []


Kind = TypeVar("Kind", bound=Endpoint)


def available_providers() -> list[Provider]:
    """The operator's providers, or else the local model once the stack has announced it."""
    if settings.PROVIDERS:
        return list(settings.PROVIDERS)
    try:
        return [Provider.model_validate_json(settings.LOCAL_MODEL_FILE.read_bytes())]
    except FileNotFoundError:
        return []


def chain_for(role: Role, language: Language) -> list[Provider]:
    return [
        provider
        for provider in available_providers()
        if role in provider.roles and language in provider.languages
    ]


def configured_providers(environ: Mapping[str, str]) -> list[Provider]:
    """The operator's providers in the order to try them: BANDHU_LLM_URL first, then the file."""
    providers = []
    if url := environ.get("BANDHU_LLM_URL"):
        providers.append(_provider_from_variables(url, environ))
    if path := environ.get("BANDHU_PROVIDERS"):
        providers += [_with_key(each, environ) for each in _read(Path(path)).provider]
    names = [provider.name for provider in providers]
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise ImproperlyConfigured(f"Two providers are both named {repeated[0]!r}.")
    return providers


def configured_speech_providers(environ: Mapping[str, str]) -> list[SpeechProvider]:
    path = environ.get("BANDHU_PROVIDERS")
    return [_with_key(each, environ) for each in _read(Path(path)).speech] if path else []


def speech_providers() -> list[SpeechProvider]:
    """The operator's, and then the local one once the stack has announced it."""
    try:
        local = [SpeechProvider.model_validate_json(settings.LOCAL_SPEECH_FILE.read_bytes())]
    except FileNotFoundError:
        local = []
    return [*settings.SPEECH_PROVIDERS, *local]


def _provider_from_variables(url: str, environ: Mapping[str, str]) -> Provider:
    fields = {"model": environ.get("BANDHU_LLM_MODEL"), "key": environ.get("BANDHU_LLM_KEY", "")}
    fields["region"] = environ.get("BANDHU_LLM_REGION", "")
    try:
        return Provider.model_validate({"name": "default", "url": url, **fields})
    except ValidationError as error:
        problems = describe_problems(error)
        raise ImproperlyConfigured(f"BANDHU_LLM_URL and BANDHU_LLM_MODEL: {problems}") from None


def _read(path: Path) -> _ProvidersFile:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if document:
            return _ProvidersFile.model_validate(document)
        problem = "it names no provider"
    except ValidationError as error:
        problem = describe_problems(error)
    except UnicodeDecodeError:
        problem = "save the file as UTF-8"
    except RecursionError:
        problem = "it is nested too deeply"
    except (OSError, tomllib.TOMLDecodeError) as error:
        problem = str(error)
    raise ImproperlyConfigured(f"BANDHU_PROVIDERS ({path}): {problem}")


def _with_key(provider: Kind, environ: Mapping[str, str]) -> Kind:
    if not provider.key_variable:
        return provider
    if not (key := environ.get(provider.key_variable)):
        raise ImproperlyConfigured(f"Provider {provider.name!r} needs {provider.key_variable} set.")
    return provider.model_copy(update={"key": SecretStr(key)})


def describe_problems(error: ValidationError) -> str:
    """Unlike Pydantic's own message this never quotes the input: a key, or a person's words."""
    return "; ".join(
        " ".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
        + f"{': ' if problem['loc'] else ''}{problem['msg']}"
        for problem in error.errors()
    )
