from collections.abc import AsyncIterator

from asgiref.sync import sync_to_async
from django.contrib.auth.models import User
from django.http import StreamingHttpResponse

from research import exports
from research.models import Export


def zip_response(export: Export, by: User, *, way: str) -> StreamingHttpResponse:
    pieces = exports.download(export, by, way=way)

    async def streamed() -> AsyncIterator[bytes]:  # Django would read a plain iterator whole.
        while piece := await sync_to_async(lambda: next(pieces, b""))():
            yield piece

    headers = {
        "Content-Disposition": f'attachment; filename="bandhu-{export.id}.zip"',
        "Content-Length": str(Export.objects.get(id=export.id).size),
        "Cache-Control": "no-store",
    }
    return StreamingHttpResponse(streamed(), content_type="application/zip", headers=headers)
