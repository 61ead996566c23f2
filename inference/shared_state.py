"""Limits and flags that processes share through Redis. While it is down, each keeps its own."""

import logging
import math
import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

from django.conf import settings
from django.core.cache import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import MovingWindowRateLimiter
from redis import RedisError

logger = logging.getLogger(__name__)

PATIENCE_SECONDS, REST_AFTER_FAILURE_SECONDS = 1, 5

Result = TypeVar("Result")


class Stores(NamedTuple):
    values: BaseCache
    limiter: MovingWindowRateLimiter


OWN = Stores(LocMemCache("shared", {}), MovingWindowRateLimiter(MemoryStorage()))
_redis_failed_at = -math.inf


def with_stores(work: Callable[[Stores], Result]) -> Result:
    global _redis_failed_at  # noqa: PLW0603
    if settings.REDIS_URL and time.monotonic() - _redis_failed_at > REST_AFTER_FAILURE_SECONDS:
        try:
            return work(in_redis(settings.REDIS_URL))
        except RedisError:
            _redis_failed_at = time.monotonic()
            logger.warning("Redis is unreachable; limits are counted in this process")
    return work(OWN)


@cache
def in_redis(url: str) -> Stores:
    patience: dict[str, Any] = {
        "socket_timeout": PATIENCE_SECONDS,
        "socket_connect_timeout": PATIENCE_SECONDS,
    }
    values = RedisCache(url, {"KEY_PREFIX": "router", "OPTIONS": patience})
    return Stores(values, MovingWindowRateLimiter(RedisStorage(url, **patience)))
