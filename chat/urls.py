from django.urls import include, path
from drf_spectacular.renderers import OpenApiJsonRenderer2
from drf_spectacular.views import SpectacularAPIView

from chat import account_pages, offline, pages, plan_page, privacy_pages
from chat.api import account_views, companion_views, views
from chat.companion import pages as companion

_api = [
    path("notice", account_views.NoticeView.as_view()),
    path("guests", account_views.GuestsView.as_view()),
    path("sessions", account_views.SessionsView.as_view()),
    path("sessions/current", account_views.CurrentSessionView.as_view()),
    path("messages", views.MessagesView.as_view()),
    path("messages/<uuid:message_id>/feedback", views.FeedbackView.as_view()),
    path("conversations", views.ConversationsView.as_view()),
    path("conversations/<uuid:conversation_id>", views.ConversationView.as_view()),
    path("me", account_views.MeView.as_view()),
    path("me/consents/<slug:purpose>", account_views.ConsentView.as_view()),
    path("me/export", account_views.ExportView.as_view(), name="export"),
    path("me/recovery-phrase", account_views.RecoveryPhraseView.as_view()),
    path("me/safety-plan", views.SafetyPlanView.as_view()),
    path("me/summary", companion_views.SummaryView.as_view()),
    path("breathe", companion_views.BreatheView.as_view()),
    path("tracks", companion_views.TracksView.as_view()),
    path("activities", companion_views.ActivitiesView.as_view()),
    path("creations", companion_views.CreationsView.as_view()),
    path("creations/<uuid:creation_id>", companion_views.CreationView.as_view()),
    path(
        "creations/<uuid:creation_id>/picture",
        companion_views.PictureView.as_view(),
        name="picture",
    ),
    path("poem-lines", companion_views.PoemLinesView.as_view()),
    path("looking-back", companion_views.LookingBackView.as_view()),
    path("doctor-notes", companion_views.DoctorNotesView.as_view()),
    path("schema", SpectacularAPIView.as_view(renderer_classes=[OpenApiJsonRenderer2])),
]
urlpatterns = [
    path("", pages.home, name="home"),
    path("start", pages.start, name="start"),
    path("help", pages.helplines, name="help"),
    path("safety", pages.safety, name="safety"),
    path("plan", plan_page.plan, name="plan"),
    path("breathe", companion.breathe, name="breathe"),
    path("listen", companion.listen, name="listen"),
    path("listen/<str:key>", companion.audio, name="audio"),
    path("create", companion.create, name="create"),
    path("gallery", companion.gallery, name="gallery"),
    path("gallery/delete/<uuid:creation_id>", companion.delete, name="delete_creation"),
    path("looking-back", companion.days, name="looking_back"),
    path("looking-back/notes", companion.doctor_notes, name="doctor_notes"),
    path("looking-back/<uuid:conversation_id>", companion.conversation, name="conversation"),
    path("summary", companion.summary, name="summary"),
    path("sw.js", offline.service_worker),
    path("manifest.json", offline.manifest, name="manifest"),
    path("leave", account_pages.leave, name="leave"),
    path("account", account_pages.account, name="account"),
    path("account/phrase", account_pages.new_phrase, name="new_phrase"),
    path("account/restore", account_pages.restore, name="restore"),
    path("account/sign-out", account_pages.sign_out, name="sign_out"),
    path("privacy", privacy_pages.privacy, name="privacy"),
    path("privacy/export", privacy_pages.readable_export, name="readable_export"),
    path("privacy/consent/<slug:purpose>", privacy_pages.consent, name="consent"),
    path("privacy/delete", privacy_pages.delete_everything, name="delete_everything"),
    path("privacy/delete/<uuid:conversation_id>", privacy_pages.delete_one, name="delete_one"),
    path("api/v1/", include(_api)),
]
