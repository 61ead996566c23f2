"""The one doorway to language models: try a chain of providers, within one deadline."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

import openai
from openai.resources.chat import AsyncCompletions
from openai.types.chat import ChatCompletion, ChatCompletionChunk, ChatCompletionMessageParam

from inference import router, vertex
from inference.attempts import Attempt, UnusableAnswerError, kind_of
from inference.providers import Endpoint, Provider, Role
from inference.reasoning import answer_in

logger = logging.getLogger(__name__)

MAX_ANSWER_CHARACTERS = 20_000

Speaker = Literal["user", "assistant"]
# Given the whole answer so far, says whether that is enough. Text that does not extend the
# previous call's means that the earlier text is void.
Reader = Callable[[str], Awaitable[bool]]


@dataclass(frozen=True)
class Request:
    role: Role
    system: str = field(repr=False)
    messages: Sequence[tuple[Speaker, str]] = field(repr=False)
    max_tokens: int
    temperature: float = 0
    schema: dict[str, Any] | None = None


# Providers seen to reason with no opening tag. Their later answers are held until complete.
_caught_thinking_aloud: set[str] = set()
_busy: set[str] = set()


async def ask(
    chain: Sequence[Provider],
    request: Request,
    *,
    seconds: float,
    attempts: list[Attempt],
    on_text: Reader | None = None,
    routed: bool = True,
) -> str | None:
    """The first whole answer from the chain, or None if there is none within `seconds`.

    Each try is appended to `attempts` as it starts, so the record survives cancellation.
    With `on_text` the answer is streamed to it. Unless `routed`, the chain is taken as it is.
    """
    loop = asyncio.get_running_loop()
    deadline = loop.time() + seconds
    chain = await router.route(chain) if routed and chain else chain
    in_background = request.role in {Role.SUMMARIZE, Role.EVALUATE}
    for position, provider in enumerate(chain):
        if (remaining := deadline - loop.time()) <= 0:
            break
        if not await router.take_a_request(provider, in_background=in_background):
            continue
        if provider.name in _busy:
            continue
        # A stalled provider must leave time for those behind it.
        patience = min(provider.stall_seconds, remaining / (len(chain) - position))
        attempt = Attempt(provider, provider.model)
        attempts.append(attempt)
        if provider.one_at_a_time:
            _busy.add(provider.name)
        try:
            async with asyncio.timeout_at(deadline):
                answer = await _answer(provider, request, attempt, patience, on_text)
        except Exception as error:  # The SDK lets parser and transport errors through unwrapped.
            attempt.failure = kind_of(error)
            router.note_outcome(provider, attempt.failure)
            logger.warning("%s failed at %s: %s", provider.name, request.role, attempt.failure)
            if on_text:
                await on_text("")
        else:
            attempt.failure = ""
            router.note_outcome(provider, "")
            return answer
        finally:
            attempt.end()
            _busy.discard(provider.name)
    return None


async def _answer(
    provider: Provider,
    request: Request,
    attempt: Attempt,
    patience: float,
    on_text: Reader | None,
) -> str:
    text = answer = ""
    held = provider.thinks_aloud or provider.name in _caught_thinking_aloud
    pieces = (_streamed if on_text else _whole)(provider, request, attempt, patience)
    async with aclosing(pieces):
        async for piece in pieces:
            text += piece
            attempt.output_characters = len(text)
            if len(text) > MAX_ANSWER_CHARACTERS:
                raise UnusableAnswerError("too_long")
            earlier, answer = answer, answer_in(text)
            if not answer.startswith(earlier):
                _caught_thinking_aloud.add(provider.name)
            if on_text and not held and await on_text(answer):
                break
    if not answer.strip():
        raise UnusableAnswerError("empty")
    return answer.strip()


async def _whole(
    provider: Provider, request: Request, attempt: Attempt, patience: float
) -> AsyncGenerator[str]:
    async with asyncio.timeout(patience):
        completion = await (await _chat(provider)).create(**_body(provider, request))
    # A 202 or an HTML page comes back as a string, or as a completion with no choices.
    if not isinstance(completion, ChatCompletion) or not completion.choices:
        raise UnusableAnswerError("not_a_completion")
    _count_tokens(attempt, completion)
    _require_finished(completion.choices[0].finish_reason)
    yield _text_of(completion.choices[0].message.content)


async def _streamed(
    provider: Provider, request: Request, attempt: Attempt, patience: float
) -> AsyncGenerator[str]:
    body = _body(provider, request)
    if provider.stream_usage:
        body["stream_options"] = {"include_usage": True}
    loop = asyncio.get_running_loop()
    stalled_at = loop.time() + patience
    async with asyncio.timeout_at(stalled_at):
        stream = await (await _chat(provider)).create(stream=True, **body)
    finish_reason = None
    async with stream:
        while True:
            async with asyncio.timeout_at(stalled_at):
                chunk = await anext(stream, None)
            if chunk is None:
                break
            _count_tokens(attempt, chunk)
            for choice in chunk.choices or ():
                finish_reason = choice.finish_reason or finish_reason
                if choice.delta and (piece := _text_of(choice.delta.content)):
                    yield piece
                    stalled_at = loop.time() + patience
    _require_finished(finish_reason)


def _body(provider: Provider, request: Request) -> dict[str, Any]:
    history = _alternating(request.messages[-provider.max_messages :])
    body: dict[str, Any] = {
        "model": provider.model,
        "messages": [
            *[{"role": "system", "content": request.system}] * bool(request.system),
            *history,
        ],
        provider.length_field: request.max_tokens,
        "temperature": request.temperature if provider.takes_temperature else openai.omit,
        "extra_headers": {"X-Bandhu-Role": request.role.value},
        "extra_body": provider.extra_body,
    }
    if request.schema and provider.structured_output:
        schema = {"name": request.role.value, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    return body


def _alternating(messages: Sequence[tuple[Speaker, str]]) -> list[ChatCompletionMessageParam]:
    """Strict chat templates refuse a history unless it starts with the user and alternates."""
    merged: list[Any] = []
    for speaker, text in messages:
        if merged and merged[-1]["role"] == speaker:
            merged[-1]["content"] += f"\n\n{text}"
        elif merged or speaker == "user":
            merged.append({"role": speaker, "content": text})
    return merged


async def _chat(provider: Provider) -> AsyncCompletions:
    if provider.preset != "vertex":
        return client_for(provider).chat.completions
    url, token = await asyncio.to_thread(vertex.address_and_token, provider)
    return _client_on_loop(url, token, asyncio.get_running_loop()).chat.completions


def client_for(provider: Endpoint) -> openai.AsyncOpenAI:
    # The SDK refuses an empty key, and would otherwise read OPENAI_API_KEY.
    key = provider.key.get_secret_value() or "none"
    return _client_on_loop(str(provider.url), key, asyncio.get_running_loop())


@lru_cache(maxsize=32)
def _client_on_loop(url: str, key: str, _loop: object) -> openai.AsyncOpenAI:
    # A redirect would send a person's words to a host that the operator never named.
    http_client = openai.DefaultAsyncHttpxClient(follow_redirects=False)
    return openai.AsyncOpenAI(base_url=url, api_key=key, max_retries=0, http_client=http_client)


def _text_of(content: str | list[dict[str, Any]] | None) -> str:
    if isinstance(content, list):  # Mistral sends typed parts, its reasoning among them.
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content or ""


def _count_tokens(attempt: Attempt, response: ChatCompletion | ChatCompletionChunk) -> None:
    if usage := response.usage:
        attempt.input_tokens, attempt.output_tokens = (
            count if isinstance(count, int) and 0 <= count < 2**31 else None
            for count in (usage.prompt_tokens, usage.completion_tokens)
        )


def _require_finished(finish_reason: str | None) -> None:
    if finish_reason != "stop":
        raise UnusableAnswerError("cut_short")
