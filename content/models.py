import pgtrigger
from django.conf import settings
from django.db import models
from pgvector.django import VectorField


def _immutable() -> pgtrigger.Trigger:
    return pgtrigger.Protect(name="immutable", operation=pgtrigger.Update | pgtrigger.Delete)


class Release(models.Model):
    """A numbered snapshot of all content, shaped as `content.pack.Pack`. It never changes."""

    number = models.AutoField(primary_key=True)
    content = models.JSONField()
    digest = models.CharField(max_length=64)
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
    """A release's classifier weights, for one variant of the features."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="fits")
    variant = models.CharField(max_length=200)
    weights = models.BinaryField()

    class Meta:
        constraints = (models.UniqueConstraint("release", "variant", name="one_fit_a_variant"),)

    def __str__(self) -> str:
        return f"{self.variant} of release {self.release_id}"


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
