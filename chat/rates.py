"""Rate limits, shared through Redis. While Redis is down each process counts for itself."""

import logging
import math
import time
from functools import cache

from django.conf import settings
from django.utils.crypto import salted_hmac
from limits import RateLimitItem
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import MovingWindowRateLimiter
from redis import RedisError

from chat.refusals import RefusedError

logger = logging.getLogger(__name__)

REST_AFTER_FAILURE_SECONDS = 5

_in_this_process = MovingWindowRateLimiter(MemoryStorage())
_redis_failed_at = -math.inf


def spend(rate: RateLimitItem, scope: str, who: object) -> None:
    """Count one use, or refuse it with the time to wait. A refused use is not counted."""
    global _redis_failed_at  # noqa: PLW0603
    key = salted_hmac(scope, str(who), algorithm="sha256").hexdigest()  # Redis sees no address.
    if time.monotonic() - _redis_failed_at > REST_AFTER_FAILURE_SECONDS:
        try:
            return _spend(_shared(settings.REDIS_URL), rate, key)
        except RedisError:
            _redis_failed_at = time.monotonic()
            logger.warning("Redis is unreachable; rate limits are counted in this process")
    return _spend(_in_this_process, rate, key)


def _spend(limiter: MovingWindowRateLimiter, rate: RateLimitItem, key: str) -> None:
    if not limiter.hit(rate, key):
        wait = limiter.get_window_stats(rate, key).reset_time - time.time()
        raise RefusedError("rate_limited", wait=max(1, math.ceil(wait)))


@cache
def _shared(url: str) -> MovingWindowRateLimiter:
    return MovingWindowRateLimiter(RedisStorage(url, socket_timeout=1, socket_connect_timeout=1))
