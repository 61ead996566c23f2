"""What Bandhu says, and what it tells a model. The keys are the code's, so none can be added."""

from typing import Any, ClassVar

from django.db import models

from content.models.items import Item
from content.names import in_words

MAX_TEXT = 10_000


class _OfItsKind(models.Manager["Wording"]):
    def get_queryset(self) -> models.QuerySet["Wording"]:
        return super().get_queryset().filter(key__regex=self.model.KEYS)


def _wordings(language: str) -> Any:
    return models.TextField(language, max_length=MAX_TEXT, blank=True)


class Wording(Item):
    """Interchangeable ways to say one thing, one a line, in each language."""

    FIELDS = ("key", "text_en", "text_hi", "text_hi_latn")
    KEYS: ClassVar[str] = ""

    key = models.CharField(max_length=80, unique=True, editable=False)
    text_en = _wordings("English")
    text_hi = _wordings("Hindi")
    text_hi_latn = _wordings("Hinglish")

    objects = _OfItsKind()

    def __str__(self) -> str:
        return in_words(self.key)


class CrisisScript(Wording):
    KEYS = r"^(crisis|button)\."

    class Meta:
        proxy = True


class Redirect(Wording):
    KEYS = r"^redirect-"

    class Meta:
        proxy = True


class ComposedReply(Wording):
    KEYS = r"^(?!crisis\.|button\.|redirect-)"

    class Meta:
        proxy = True
        verbose_name_plural = "composed replies"


class Prompt(Item):
    FIELDS = ("key", "text")

    key = models.CharField(max_length=80, unique=True, editable=False)
    text = models.TextField(max_length=MAX_TEXT)

    def __str__(self) -> str:
        return in_words(self.key)
