"""Answers that were compressed ahead of the request."""

import gzip

from django.http import HttpRequest, HttpResponse


def gzipped_response(request: HttpRequest, packed: bytes, content_type: str) -> HttpResponse:
    headers = {"Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(gzip.decompress(packed), content_type, headers=headers)
    return HttpResponse(packed, content_type, headers=headers | {"Content-Encoding": "gzip"})
