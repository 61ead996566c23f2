from collections.abc import Callable

from csp.constants import UNSAFE_EVAL, UNSAFE_INLINE
from csp.decorators import csp_update
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import translation

Handler = Callable[[HttpRequest], HttpResponseBase]


def admin_policy(handle: Handler) -> Handler:
    """The admin is in English, whatever language the same browser chats in.

    Unfold evaluates expressions and writes styles inline. The person's pages may do neither.
    """
    loosened = csp_update(
        {"script-src": UNSAFE_EVAL, "style-src": UNSAFE_INLINE, "img-src": "data:"}
    )

    @loosened
    def handle_admin(request: HttpRequest) -> HttpResponseBase:
        with translation.override("en"):
            return handle(request)

    return lambda request: (handle_admin if request.path.startswith("/admin/") else handle)(request)
