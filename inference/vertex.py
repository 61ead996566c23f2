"""Vertex AI's token and endpoints. Both block, so callers keep them off the event loop."""

import threading
from functools import cache, partial
from typing import Any

import google.auth
from google.auth.transport.requests import Request

from inference.providers import Provider

REFRESH_SECONDS = 10
_refreshing = threading.Lock()


@cache
def credentials() -> Any:
    return google.auth.default(scopes=["https://www.googleapis.com/auth/cloud-platform"])[0]


def address_and_token(provider: Provider) -> tuple[str, str]:
    with _refreshing:
        if not credentials().valid:
            credentials().refresh(partial(Request(), timeout=REFRESH_SECONDS))
        token = str(credentials().token)
    if not provider.endpoint:
        return str(provider.url), token
    return _deployed(provider.project, provider.location, provider.endpoint), token


@cache
def _deployed(project: str, location: str, display_name: str) -> str:
    from google.cloud import aiplatform_v1  # An extra, and slow to import.

    host = f"{location}-aiplatform.googleapis.com"
    client = aiplatform_v1.EndpointServiceClient(
        credentials=credentials(), client_options={"api_endpoint": host}
    )
    for each in client.list_endpoints(
        parent=f"projects/{project}/locations/{location}", timeout=REFRESH_SECONDS
    ):
        if each.display_name == display_name:
            return f"https://{each.dedicated_endpoint_dns or host}/v1/{each.name}"
    raise LookupError(display_name)
