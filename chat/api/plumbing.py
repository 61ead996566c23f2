"""What Django REST framework is told about cookies, bodies and errors."""

from typing import IO, Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import exceptions
from rest_framework.authentication import SessionAuthentication
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.response import Response

from chat.incoming import MAX_REQUEST_BYTES, decode_json
from chat.refusals import RefusedError
from chat.threads import OUTAGES
from consent.cookie import COOKIE_NAME
from consent.people import PersonGoneError


class BoundedJSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], *args: Any, **kwargs: Any) -> dict[str, Any]:
        return decode_json(stream.read(MAX_REQUEST_BYTES + 1))


class CookieAuthentication(SessionAuthentication):
    """Sets `request.auth` to the cookie's token, or to FORGED. It asks the database nothing."""

    FORGED = object()

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        if not (token := request.COOKIES.get(COOKIE_NAME)):
            return None
        try:
            self.enforce_csrf(request._request)  # type: ignore[arg-type]
        except exceptions.PermissionDenied:
            return None, self.FORGED
        return None, token


class CookieScheme(OpenApiAuthenticationExtension):
    target_class = CookieAuthentication
    name = "cookie"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "apiKey", "in": "cookie", "name": COOKIE_NAME}


def explain_error(error: Exception, context: object) -> Response | None:
    if isinstance(error, OUTAGES):
        error = RefusedError("unavailable")
    if isinstance(error, PersonGoneError):
        error = RefusedError("not_authenticated")
    if isinstance(error, RefusedError):
        headers = {"Retry-After": str(error.wait)} if error.wait else {}
        return Response(error.as_json(), error.status, headers=headers)
    if isinstance(error, exceptions.APIException):
        explained = {"code": error.default_code, "detail": str(error.detail)}
        return Response(RefusedError("bad_json").as_json() | explained, error.status_code)
    return None
