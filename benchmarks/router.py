"""A call through the router, over the same call by the bare SDK, to a provider that takes 200 ms.

Run with: .venv/bin/python -m benchmarks.router
"""

import asyncio
import os
import statistics
import time

import openai
from django.conf import settings

from bandhu.stack import stores
from inference.calls import ask
from inference.completions import Request
from inference.providers import Role
from tests.support.provider import Says, ScriptedProvider

CALLS = 100
TARGET = 1.05


async def measure(provider):
    # Two providers and a limit, so that every check is made in Redis.
    chain = [provider.as_setting(name=name, requests_a_minute=10_000) for name in ("one", "two")]
    client = openai.AsyncOpenAI(
        base_url=provider.url, api_key="none", default_headers={"X-Bandhu-Role": "generate"}
    )
    calls = {
        "bare": lambda: client.chat.completions.create(
            model="m", messages=[{"role": "user", "content": "u"}]
        ),
        "routed": lambda: ask(
            chain, Request(Role.GENERATE, "", [("user", "u")], 9), seconds=9, attempts=[]
        ),
    }
    seconds = {name: [] for name in calls}
    for name, call in [*calls.items()] * CALLS:
        started = time.perf_counter()
        assert await call()
        seconds[name].append(time.perf_counter() - started)
    return [statistics.median(each) for each in seconds.values()]


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    with (
        stores.redis(settings.HOME_FOLDER, settings.REDIS_PORT, settings.STORE_PASSWORD),
        ScriptedProvider() as provider,
    ):
        provider.script["generate"] = Says([0.2, "Hello"])
        bare, routed = asyncio.run(measure(provider))
    print(f"bare {bare:.4f} s, routed {routed:.4f} s: {routed / bare:.3f} (target {TARGET})")
    return routed / bare > TARGET


if __name__ == "__main__":
    raise SystemExit(main())
