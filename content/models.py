from datetime import time
from typing import get_args

import pgtrigger
from django.conf import settings
from django.core.validators import RegexValidator
from django.db import models
from pgvector.django import VectorField

from content.helplines import DAYS
from content.tags import Audience


def _immutable() -> pgtrigger.Trigger:
    return pgtrigger.Protect(name="immutable", operation=pgtrigger.Update | pgtrigger.Delete)


class Release(models.Model):
    """A numbered snapshot of all content, shaped as `content.pack.Pack`. It never changes."""

    number = models.AutoField(primary_key=True)
    content = models.JSONField()
    digest = models.CharField(max_length=64)
    examples_digest = models.CharField(max_length=64)
    note = models.CharField(max_length=200, blank=True)
    is_starter = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )

    class Meta:
        triggers = (_immutable(),)

    def __str__(self) -> str:
        return f"Release {self.number}"


class Publication(models.Model):
    """The latest row names the live release, so a rollback is one more row."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="publications")
    published_at = models.DateTimeField(auto_now_add=True)
    published_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )

    class Meta:
        get_latest_by = "id"
        triggers = (_immutable(),)

    def __str__(self) -> str:
        return f"Publication of release {self.release_id}"


class Fit(models.Model):
    """Weights for one variant of the features, shared by releases with the same examples."""

    examples_digest = models.CharField(max_length=64)
    variant = models.CharField(max_length=200)
    weights = models.BinaryField()

    class Meta:
        constraints = (
            models.UniqueConstraint("examples_digest", "variant", name="one_fit_a_variant"),
        )

    def __str__(self) -> str:
        return f"{self.variant} of {self.examples_digest[:12]}"


class EntryVector(models.Model):
    """A library entry's embedding. A release has few, so search is exact and has no index."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="entry_vectors")
    key = models.SlugField(max_length=80, db_index=False)
    language = models.CharField(max_length=10)
    model_id = models.CharField(max_length=200)
    embedding = VectorField()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                "release", "model_id", "language", "key", name="one_vector_an_entry"
            ),
        )

    def __str__(self) -> str:
        return f"{self.key} ({self.language})"


class Helpline(models.Model):
    """A line beside the government's. It reaches a release only once someone has dialled it."""

    name = models.CharField(max_length=80)
    phone = models.CharField(
        max_length=20,
        validators=[RegexValidator(r"\A\+?[0-9][0-9 -]{2,}\Z", "Use digits, spaces and hyphens.")],
    )
    audience = models.CharField(
        max_length=10, choices=[(each, each) for each in get_args(Audience)], default="everyone"
    )
    languages = models.CharField(max_length=80, blank=True)
    first_day = models.PositiveSmallIntegerField(choices=list(enumerate(DAYS)), default=0)
    last_day = models.PositiveSmallIntegerField(choices=list(enumerate(DAYS)), default=6)
    opens = models.TimeField(default=time(0), help_text="India's time.")
    closes = models.TimeField(default=time(0), help_text="The same as opens means 24 hours.")
    dialled_at = models.DateTimeField(null=True, editable=False)
    dialled_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, editable=False, related_name="+"
    )

    def __str__(self) -> str:
        return self.name
