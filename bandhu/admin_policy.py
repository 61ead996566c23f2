from collections.abc import Callable

from csp.constants import UNSAFE_EVAL, UNSAFE_INLINE
from csp.decorators import csp_update
from django.http import HttpRequest
from django.http.response import HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]


def allow_admin_scripts(handle: Handler) -> Handler:
    """Unfold evaluates expressions and writes styles inline. The person's pages may do neither."""
    loosened = csp_update(
        {"script-src": UNSAFE_EVAL, "style-src": UNSAFE_INLINE, "img-src": "data:"}
    )
    handle_admin = loosened(handle)
    return lambda request: (handle_admin if request.path.startswith("/admin/") else handle)(request)
