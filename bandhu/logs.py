"""Logs say what failed and where. They never carry an exception's message, which may quote text."""

import logging
import traceback
from collections.abc import Iterator


class WordlessFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        # Libraries put the exception, or the task that raised it, into the message too.
        is_safe = error is None or record.name.partition(".")[0] in _OUR_PACKAGES
        message = record.getMessage() if is_safe else "Unhandled error"
        heading = f"{self.formatTime(record)} {record.levelname} {record.name}: {message}\n"
        return "".join([heading, *_where(error, set())]).rstrip()


_OUR_PACKAGES = {"bandhu", "chat", "consent", "content", "inference", "memory"}


def _where(error: BaseException | None, seen: set[int]) -> Iterator[str]:
    if error is None or id(error) in seen:
        return
    seen.add(id(error))
    yield from _where(error.__cause__ or error.__context__, seen)
    for inner in error.exceptions if isinstance(error, BaseExceptionGroup) else ():
        yield from _where(inner, seen)
    yield from traceback.format_tb(error.__traceback__)
    yield f"{type(error).__module__}.{type(error).__qualname__}\n"
