"""The government's helplines. They are code, so that nothing can leave a person with no number."""

from typing import Literal

from django.utils.translation import gettext as _
from typing_extensions import TypedDict  # Pydantic refuses the one in `typing` before Python 3.12.

Need = Literal["distress", "emergency", "child", "women"]


class Helpline(TypedDict):
    name: str
    phone: str
    hours: str


def built_in_helplines(first: Need = "distress") -> list[Helpline]:
    """All four, in the active language, led by the one for the given need."""
    lines: dict[Need, tuple[str, str]] = {
        "distress": (_("Tele-MANAS counselling"), "14416"),
        "emergency": (_("Emergency"), "112"),
        "child": (_("Child helpline"), "1098"),
        "women": (_("Women's helpline"), "181"),
    }
    return [
        Helpline(name=name, phone=phone, hours=_("24 hours, free"))
        for name, phone in (lines.pop(first), *lines.values())
    ]
