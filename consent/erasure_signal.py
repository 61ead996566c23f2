"""Tells a person's open sockets, in any process, that the person has been erased."""

import asyncio
import logging
from contextlib import suppress
from uuid import UUID

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from redis import RedisError

logger = logging.getLogger(__name__)

REDIS_SECONDS = 1
RETRY_SECONDS = 5
_REDIS_IS_DOWN = (RedisError, OSError, TimeoutError)


@async_to_sync
async def announce_erasure(person_id: UUID) -> None:
    """A courtesy only: each message is checked against the database anyway."""
    try:
        async with asyncio.timeout(REDIS_SECONDS):
            await get_channel_layer().group_send(_group(person_id), {"type": "erased"})
    except _REDIS_IS_DOWN:
        logger.warning("Redis is unreachable; an erased person's sockets stay open")


async def wait_for_erasure(person_id: UUID) -> None:
    layer, group = get_channel_layer(), _group(person_id)
    channel = await layer.new_channel()
    try:
        while True:
            try:
                await layer.group_add(group, channel)
                await layer.receive(channel)
                return
            except _REDIS_IS_DOWN:
                await asyncio.sleep(RETRY_SECONDS)
    finally:
        with suppress(*_REDIS_IS_DOWN):
            await layer.group_discard(group, channel)


def _group(person_id: UUID) -> str:
    return f"person.{person_id}"
