"""Rate limits, shared through Redis. While Redis is down each process counts for itself."""

import logging
import math
import time
from contextlib import suppress
from functools import cache
from uuid import UUID

from django.conf import settings
from django.utils.crypto import salted_hmac
from limits import RateLimitItem, RateLimitItemPerSecond
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import MovingWindowRateLimiter
from redis import RedisError

from chat.refusals import RefusedError

logger = logging.getLogger(__name__)

REST_AFTER_FAILURE_SECONDS = 5
# Crisis turns are stored up to this many times the person's limit, and answered beyond it.
TIMES_THE_LIMIT = 5

_in_this_process = MovingWindowRateLimiter(MemoryStorage())
_redis_failed_at = -math.inf


def spend(rate: RateLimitItem, scope: str, who: object) -> None:
    """Count one use, or refuse it with the time to wait. A refused use is not counted."""
    global _redis_failed_at  # noqa: PLW0603
    key = _key(scope, who)
    if time.monotonic() - _redis_failed_at > REST_AFTER_FAILURE_SECONDS:
        try:
            return _spend(_shared(settings.REDIS_URL), rate, key)
        except RedisError:
            _redis_failed_at = time.monotonic()
            logger.warning("Redis is unreachable; rate limits are counted in this process")
    return _spend(_in_this_process, rate, key)


def spend_a_message(person_id: UUID | None, address: str) -> None:
    spend(settings.RATE_PERSON, "person", person_id)
    spend(settings.RATE_ADDRESS, "address", address)


def crisis_overflow() -> RateLimitItem:
    usual = settings.RATE_PERSON
    return RateLimitItemPerSecond(usual.amount * (TIMES_THE_LIMIT - 1), usual.get_expiry())


def forget(person_id: UUID) -> None:
    """If Redis is down, its keys lapse with their window."""
    for limiter in (_in_this_process, _shared(settings.REDIS_URL)):
        with suppress(RedisError):
            for scope in ("person", "activity"):
                limiter.clear(settings.RATE_PERSON, _key(scope, person_id))
            limiter.clear(crisis_overflow(), _key("crisis", person_id))


def _key(scope: str, who: object) -> str:
    return salted_hmac(scope, str(who), algorithm="sha256").hexdigest()  # Redis sees no address.


def _spend(limiter: MovingWindowRateLimiter, rate: RateLimitItem, key: str) -> None:
    if not limiter.hit(rate, key):
        wait = limiter.get_window_stats(rate, key).reset_time - time.time()
        raise RefusedError("rate_limited", wait=max(1, math.ceil(wait)))


@cache
def _shared(url: str) -> MovingWindowRateLimiter:
    return MovingWindowRateLimiter(RedisStorage(url, socket_timeout=1, socket_connect_timeout=1))
