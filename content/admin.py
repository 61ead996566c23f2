from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from content.models import Publication, Release


@admin.register(Release)
class ReleaseAdmin(ModelAdmin):
    list_display = fields = ("number", "note", "is_live", "created_at")
    readonly_fields = ("is_live",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Release]:
        return Release.objects.defer("content").order_by("-number")

    @admin.display(boolean=True, description="live")
    def is_live(self, release: Release) -> bool:
        return Publication.objects.latest().release_id == release.number

    def has_add_permission(self, *args: Any, **kwargs: Any) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
