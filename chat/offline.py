"""The service worker and the manifest. What they keep holds nothing that a person wrote."""

import hashlib
import json
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from content import live

_PAGES = ("home", "help", "breathe")
_FILES = (
    "page.css page.js device.js guard.js chat.css chat.js thread.js delivery.js report.js "
    "helplines.js api.js breathe.js companion.css plan.css plan.js print.js "
    "upload.js files.js recorder.js speech.js icon.svg"
).split()


@require_safe
@never_cache
def service_worker(request: HttpRequest) -> HttpResponse:
    """It changes with the language, the release and the files, which makes a browser refill."""
    kept = {
        "name": f"pages-{request.LANGUAGE_CODE}-{live.current().number}-{_digest_of_files()}",
        "urls": [*map(reverse, _PAGES), *(static(f"chat/{name}") for name in _FILES)],
    }
    return render(request, "chat/sw.js", {"kept": json.dumps(kept)}, "text/javascript")


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icon = {"src": static("chat/icon.png"), "sizes": "512x512", "type": "image/png"}
    looks = {"display": "standalone", "background_color": "#faf6ef", "icons": [icon]}
    return JsonResponse(
        {"name": _("Notes"), "start_url": "/", **looks}, content_type="application/manifest+json"
    )


@cache
def _digest_of_files() -> str:
    contents = (Path(str(finders.find(f"chat/{name}"))).read_bytes() for name in _FILES)
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]
