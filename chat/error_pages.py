"""Even a page that has failed shows the helplines."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from chat.refusals import RefusedError


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "chat/help.html", {"reason": "cookies"}, status=403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse(RefusedError("not_found").as_json(), status=404)
    return render(request, "chat/help.html", {"reason": "not_found"}, status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse(RefusedError("unavailable").as_json(), status=500)
    return render(request, "chat/help.html", {"reason": "error"}, status=500)
