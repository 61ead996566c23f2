from typing import Any, cast

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from unfold.admin import ModelAdmin


class ReadOnlyAdmin(ModelAdmin):
    def has_add_permission(self, *args: Any, **kwargs: Any) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission


def staff(request: HttpRequest, *permissions: str) -> User:
    """Whoever is signed in, provided that they have these permissions."""
    user = cast(User, request.user)
    if not user.has_perms(permissions):
        raise PermissionDenied
    return user


def admin_page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    request.current_app = admin.site.name
    return render(request, template, admin.site.each_context(request) | {"title": title} | context)
