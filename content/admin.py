from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest
from django.utils import timezone
from unfold.admin import ModelAdmin

from content.models import Helpline, Publication, Release
from content.releases import publish_helplines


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


@admin.register(Helpline)
class HelplineAdmin(ModelAdmin):
    list_display = ("name", "phone", "audience", "is_shown", "dialled_at", "dialled_by")
    readonly_fields = ("dialled_at", "dialled_by")
    actions = ("record_dialling",)

    @admin.display(boolean=True, description="shown")
    def is_shown(self, helpline: Helpline) -> bool:
        return helpline.dialled_at is not None

    @admin.action(description="I dialled these, and checked their hours", permissions=["change"])
    def record_dialling(self, request: HttpRequest, helplines: QuerySet[Helpline]) -> None:
        for helpline in helplines:
            self.log_change(request, helpline, "Dialled.")
        helplines.update(dialled_at=timezone.now(), dialled_by=request.user)
        publish_helplines()

    def save_model(
        self, request: HttpRequest, obj: Helpline, form: "ModelForm[Helpline]", change: bool
    ) -> None:
        if "phone" in form.changed_data:
            obj.dialled_at = obj.dialled_by = None
        super().save_model(request, obj, form, change)
        publish_helplines()

    def delete_model(self, request: HttpRequest, obj: Helpline) -> None:
        super().delete_model(request, obj)
        publish_helplines()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Helpline]) -> None:
        super().delete_queryset(request, queryset)
        publish_helplines()
