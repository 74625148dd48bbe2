"""Static files straight from the installed packages, so that there is no collectstatic step."""

import hashlib
import mimetypes
import re
from functools import lru_cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from django.utils.text import compress_string
from django.views.decorators.http import require_safe

from edgewise.config.compression import gzipped_response

# Python's own table: the Windows registry often calls JavaScript text/plain, which browsers refuse to run.
CONTENT_TYPES = mimetypes.MimeTypes()
PLAIN_NAME = re.compile(r"(?:[\w-][\w.-]{0,99}/){0,9}[\w-][\w.-]{0,99}", re.ASCII)


@require_safe
def static_file(request: HttpRequest, name: str) -> HttpResponse:
    found = PLAIN_NAME.fullmatch(name) and finders.find(str(Path(name)))
    if not found or not (path := Path(found)).is_file():
        raise Http404
    packed, etag = _packed(path, path.stat().st_mtime_ns)
    response = gzipped_response(request, packed, CONTENT_TYPES.guess_type(name)[0] or "application/octet-stream")
    response["ETag"] = etag
    # Kept by the browser but checked at each use, so an upgrade never mixes old scripts with new pages.
    response["Cache-Control"] = "public, no-cache"
    return get_conditional_response(request, etag=etag, response=response) or response


@lru_cache(maxsize=256)
def _packed(path: Path, modified_ns: int) -> tuple[bytes, str]:
    content = path.read_bytes()
    return compress_string(content), f'W/"{hashlib.sha256(content).hexdigest()[:32]}"'
