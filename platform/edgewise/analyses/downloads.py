"""A body as a file to save, sent while it is written."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.exports import EXPORTS

# What some system or other bars from a file name, and the marks that turn text around.
UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f\\/:*?"<>|\u202a-\u202e\u2066-\u2069]')
MAX_STEM_BYTES = 200


def export_response(body: Body, kind: str, upload_name: str) -> StreamingHttpResponse:
    response = StreamingHttpResponse(_off_the_loop(EXPORTS[kind](body)))
    response["Content-Type"] = f"text/{'csv' if kind == 'csv' else 'plain'}; charset=utf-8"
    response["Content-Disposition"] = content_disposition_header(True, f"{safe_stem(upload_name)}.{kind}") or ""
    return response


def safe_stem(upload_name: str) -> str:
    stem = UNSAFE.sub("_", upload_name.rsplit(".", 1)[0])
    return stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore").strip(". ") or "angles"


async def _off_the_loop(chunks: Iterator[str]) -> AsyncIterator[str]:
    """Under ASGI, Django would gather a plain iterator whole before it sent any of it."""
    while (chunk := await asyncio.to_thread(next, chunks, None)) is not None:
        yield chunk
