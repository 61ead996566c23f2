from django.contrib import admin
from django.urls import include, path
from django.views.i18n import set_language

urlpatterns = [
    path("", include("chat.urls")),
    path("api/v1/research/", include("research.api")),
    path("language", set_language, name="set_language"),
    path("admin/", include("backoffice.urls")),
    path("admin/", admin.site.urls),
]

handler404 = "chat.error_pages.not_found"
handler500 = "chat.error_pages.server_error"
