from uuid import UUID

from asgiref.sync import async_to_sync
from django.http.response import HttpResponseBase
from django.middleware.csrf import get_token
from django.utils.cache import add_never_cache_headers
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from chat import history, visitors
from chat.api import shapes
from chat.api.plumbing import CookieAuthentication
from chat.incoming import Incoming, Sender, clean, validated
from chat.pages import language_of
from chat.refusals import RefusedError
from chat.reply import Reply
from chat.turn import Listener, take_turn
from consent.cookie import clear_cookie, set_cookie
from consent.models import Purpose
from consent.notice import notice_paragraphs, notice_version
from consent.rights import erase_person, export_person
from memory.safety_plan import Plan, read_plan, write_plan

_ERRORS = {"4XX": shapes.Error, 503: shapes.Error}


class _PersonView(APIView):
    token_to_renew: str | None = None

    def refuse_forgery(self) -> None:
        if self.request.auth is CookieAuthentication.FORGED:
            raise RefusedError("csrf_failed")

    def person_id(self, *, must_have_consented: bool = False) -> UUID:
        self.refuse_forgery()
        if not (visitor := visitors.visitor_of(self.request)):
            raise RefusedError("not_authenticated")
        if must_have_consented and not visitor.has_consented:
            raise RefusedError("consent_required")
        self.token_to_renew = str(self.request.auth)
        return visitor.person_id

    def dispatch(self, *args: object, **kwargs: object) -> HttpResponseBase:
        response = super().dispatch(*args, **kwargs)  # type: ignore[arg-type]
        add_never_cache_headers(response)
        if self.token_to_renew:
            set_cookie(response, self.token_to_renew)
        return response


class NoticeView(_PersonView):
    @extend_schema(responses=shapes.Notice, auth=[])
    def get(self, request: Request) -> Response:
        """What a guest agrees to. Also sets the CSRF cookie."""
        get_token(request._request)
        purposes, text = [Purpose.SERVICE], notice_paragraphs()
        return Response({"version": notice_version(), "purposes": purposes, "text": text})


class GuestsView(_PersonView):
    @extend_schema(request=shapes.Guest, responses={201: dict, **_ERRORS}, auth=[])
    def post(self, request: Request) -> Response:
        """Agree to the notice as an adult, and get the cookie."""
        self.refuse_forgery()
        guest = validated(shapes.Guest, request.data)
        self.token_to_renew = visitors.welcome(
            request, adult=guest.adult, agreed_to=guest.notice_version, source="api"
        )
        return Response({"notice_version": guest.notice_version}, status=201)


class _TurnPages(CursorPagination):
    ordering = "-id"
    page_size = 25


class MessagesView(_PersonView):
    @extend_schema(request=Incoming, responses={200: Reply, **_ERRORS})
    def post(self, request: Request) -> Response:
        """Take a turn. Sending the same id again gives the same reply."""
        is_forged = request.auth is CookieAuthentication.FORGED
        token = request.auth if isinstance(request.auth, str) else None
        language = language_of(request.LANGUAGE_CODE)
        seat = None if is_forged else visitors.seat_of(request.COOKIES)
        sender = Sender(token, visitors.address_of(request), language, "api", is_forged, seat)
        reply = async_to_sync(take_turn)(sender, validated(Incoming, request.data), Listener())
        self.token_to_renew = token if reply.stored else None
        return Response(reply.model_dump())

    @extend_schema(
        parameters=[OpenApiParameter("cursor")], responses={200: shapes.Thread, **_ERRORS}
    )
    def get(self, request: Request) -> Response:
        """The thread, newest first, 25 turns a page."""
        pages = _TurnPages()
        try:
            turns = pages.paginate_queryset(history.turns_of(self.person_id()), request) or []
        except ValueError:
            raise RefusedError("invalid", problem="cursor") from None
        return Response(
            {"results": list(history.newest_first(turns)), "next": pages.get_next_link()}
        )


class SafetyPlanView(_PersonView):
    @extend_schema(responses={200: Plan, **_ERRORS})
    def get(self, request: Request) -> Response:
        """The person's safety plan. A part that they have not written is empty."""
        return Response(read_plan(self.person_id()).model_dump())

    @extend_schema(request=Plan, responses={200: Plan, **_ERRORS})
    def put(self, request: Request) -> Response:
        """Replace the plan."""
        person_id = self.person_id(must_have_consented=True)
        typed = dict(request.data).items()
        plan = validated(Plan, {k: clean(v) if isinstance(v, str) else v for k, v in typed})
        write_plan(person_id, plan)
        return Response(plan.model_dump())

    @extend_schema(responses={204: None, **_ERRORS})
    def delete(self, request: Request) -> Response:
        """Delete the plan."""
        write_plan(self.person_id(), Plan())
        return Response(status=204)


class ExportView(_PersonView):
    @extend_schema(responses={200: dict, **_ERRORS})
    def get(self, request: Request) -> Response:
        """Everything held about the person."""
        saved_as = {"Content-Disposition": 'attachment; filename="bandhu.json"'}
        return Response(export_person(self.person_id()), headers=saved_as)


class MeView(_PersonView):
    @extend_schema(responses={204: None, **_ERRORS})
    def delete(self, request: Request) -> Response:
        """Erase the person and everything held about them."""
        erase_person(self.person_id())
        self.token_to_renew, response = None, Response(status=204)
        clear_cookie(response)
        return response
