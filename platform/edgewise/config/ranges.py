"""Files with byte ranges, read a block at a time. Django's FileResponse does neither under ASGI."""

import asyncio
import re
from collections.abc import AsyncIterator
from pathlib import Path

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response

BLOCK_BYTES = 512 * 2**10
ONE_RANGE = re.compile(r"bytes=([0-9]{0,30})-([0-9]{0,30})", re.IGNORECASE)


def requested_span(header: str, size: int) -> range | None:
    """Empty if it lies outside the file. None for a header to ignore: absent, malformed or several ranges."""
    if not (match := ONE_RANGE.fullmatch(header)) or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1, size) if last else size)


def ranged_response(request: HttpRequest, path: Path, content_type: str) -> HttpResponseBase:
    stat = path.stat()
    size, etag = stat.st_size, f'"{stat.st_mtime_ns:x}-{stat.st_size:x}"'
    # The browser may keep it but asks before each use, so that the access rule applies to its copy too.
    headers = {"Accept-Ranges": "bytes", "ETag": etag, "Cache-Control": "private, no-cache"}
    unchanged = HttpResponse(headers=headers)
    if (conditional := get_conditional_response(request, etag=etag, response=unchanged)) is not unchanged:
        return conditional or unchanged
    same_file = request.headers.get("If-Range", etag) == etag
    span = requested_span(request.headers.get("Range", ""), size) if same_file else None
    if span is None:
        span, status = range(size), 200
    elif span:
        status = 206
        headers["Content-Range"] = f"bytes {span.start}-{span.stop - 1}/{size}"
    else:
        return HttpResponse(status=416, headers=headers | {"Content-Range": f"bytes */{size}"})
    headers["Content-Length"] = str(len(span))
    if request.method == "HEAD":
        return HttpResponse(content_type=content_type, status=status, headers=headers)
    return StreamingHttpResponse(_blocks(path, span), content_type=content_type, status=status, headers=headers)


async def _blocks(path: Path, span: range) -> AsyncIterator[bytes]:
    for start in span[::BLOCK_BYTES]:
        yield await asyncio.to_thread(_read, path, start, min(BLOCK_BYTES, span.stop - start))


def _read(path: Path, start: int, length: int) -> bytes:
    # Opened for each block, so that a paused player holds no handle, which on Windows would bar deleting the file.
    with path.open("rb") as file:
        file.seek(start)
        return file.read(length)
