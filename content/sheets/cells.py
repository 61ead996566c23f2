"""How a cell's text becomes a field's value. Each error says what to write instead."""

import calendar
import re
from collections.abc import Iterable, Sequence
from datetime import time
from typing import Any

import phonenumbers
from django.contrib.postgres.fields import ArrayField
from django.db import models
from import_export.widgets import Widget

# A spreadsheet saves 9.30 as the number 9.3.
_TIME = re.compile(r"(\d\d?)(?:[:.](\d\d|(?<=\.)\d$)(?::00)?)?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE)
_MIDNIGHT_HOUR = 24


class Text(Widget):
    def __init__(self, max_length: int | None = None) -> None:
        super().__init__()
        self._max_length = max_length

    def clean(self, value: str, row: object = None, **kwargs: Any) -> Any:
        if self._max_length and len(value) > self._max_length:
            raise ValueError(f"This is over {self._max_length:,} characters.")
        if "???" in value and not re.search(r"[^\W\d]", value):
            raise ValueError("The Hindi has become question marks. Save as “CSV UTF-8” or .xlsx.")
        return value

    def render(self, value: Any, obj: object = None, **kwargs: Any) -> str:
        return str(value)


class Choice(Text):
    """Takes a choice's code or its label, in any case."""

    def __init__(self, spellings: Iterable[Sequence[Any]]) -> None:
        super().__init__()
        spellings = list(spellings)
        self._values = {_folded(name): names[0] for names in spellings for name in names[1:]}
        self._written = {names[0]: names[1] for names in spellings}

    def clean(self, value: str, row: object = None, **kwargs: Any) -> Any:
        if _folded(value) not in self._values:
            allowed = ", ".join(filter(None, self._written.values()))
            raise ValueError(f"“{value[:40]}” is not one of: {allowed}.")
        return self._values[_folded(value)]

    def render(self, value: Any, obj: object = None, **kwargs: Any) -> str:
        return str(self._written.get(value, ""))


class Several(Text):
    def __init__(self, each: Text) -> None:
        super().__init__()
        self._each = each

    def clean(self, value: str, row: object = None, **kwargs: Any) -> Any:
        parts = filter(None, map(str.strip, re.split(r"[,;\n]", value)))
        return [self._each.clean(part) for part in parts]

    def render(self, value: Any, obj: object = None, **kwargs: Any) -> str:
        return ", ".join(map(self._each.render, value or ()))


class Number(Text):
    def clean(self, value: str, row: object = None, **kwargs: Any) -> int:
        if not re.fullmatch(r"\d{1,4}", value):
            raise ValueError(f"“{value[:40]}” is not a whole number.")
        return int(value)


class Time(Text):
    def clean(self, value: str, row: object = None, **kwargs: Any) -> time:
        if parts := _TIME.fullmatch(value):
            hour, minute = int(parts[1]), int((parts[2] or "").ljust(2, "0"))
            half = (parts[3] or "").lower()
            if minute < 60 and hour <= (12 if half else _MIDNIGHT_HOUR):
                return time((hour % 12 + 12 * (half == "p") if half else hour) % 24, minute)
        raise ValueError(f"“{value[:40]}” is not a time, such as 20:00 or 8 pm.")

    def render(self, value: Any, obj: object = None, **kwargs: Any) -> str:
        return f"{value:%H:%M}"


class Phone(Text):
    def clean(self, value: str, row: object = None, **kwargs: Any) -> str:
        advice = "Format the column as Text, and type the number again."
        if re.fullmatch(r"[\d.,]+E\+\d+", value, re.IGNORECASE):
            raise ValueError(f"The spreadsheet has rounded this number. {advice}")
        if re.fullmatch(r"[1-9][0-9]{9}", value) and not value.startswith("18"):
            kind = phonenumbers.number_type(phonenumbers.parse(value, "IN"))
            if kind == phonenumbers.PhoneNumberType.FIXED_LINE:
                raise ValueError(f"This landline has lost its leading zero. {advice}")
        return value


def widget_for(field: "models.Field[Any, Any]") -> Text:
    if isinstance(field, ArrayField):
        return Several(widget_for(field.base_field))
    if isinstance(field, models.BooleanField):
        return Choice([(True, "yes", "y", "true", "1"), (False, "no", "n", "false", "0", "")])
    if isinstance(field, models.TimeField):
        return Time()
    if field.name in {"first_day", "last_day"}:
        return Choice(zip(range(7), calendar.day_abbr, calendar.day_name, strict=True))
    if field.choices:
        named = [(code, code, label) for code, label in field.flatchoices]
        return Choice([*named, ("", "")] if field.blank else named)
    if isinstance(field, models.IntegerField):
        return Number()
    return Phone() if field.name == "phone" else Text(field.max_length)


def _folded(name: object) -> str:
    return re.sub(r"[\s_-]+", " ", str(name).casefold())
