from django.urls import path
from drf_spectacular.renderers import OpenApiJsonRenderer2
from drf_spectacular.views import SpectacularAPIView

from chat import pages, plan_page
from chat.api import views

urlpatterns = [
    path("", pages.home, name="home"),
    path("start", pages.start, name="start"),
    path("help", pages.helplines, name="help"),
    path("safety", pages.safety, name="safety"),
    path("plan", plan_page.plan, name="plan"),
    path("api/v1/notice", views.NoticeView.as_view()),
    path("api/v1/guests", views.GuestsView.as_view()),
    path("api/v1/messages", views.MessagesView.as_view()),
    path("api/v1/me", views.MeView.as_view()),
    path("api/v1/me/export", views.ExportView.as_view(), name="export"),
    path("api/v1/me/safety-plan", views.SafetyPlanView.as_view()),
    path("api/v1/schema", SpectacularAPIView.as_view(renderer_classes=[OpenApiJsonRenderer2])),
]
