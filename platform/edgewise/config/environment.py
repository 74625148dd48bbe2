"""The settings that take more than one line to read."""

import os
import secrets
from pathlib import Path
from tempfile import NamedTemporaryFile
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def stored_secret_key(folder: Path) -> str:
    """Made once, readable by its owner alone, and the same for processes that start together."""
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        if not path.exists():
            with NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
            Path(draft.name).replace(path)
    return path.read_text().strip()


def public_url() -> str:
    """The origin that people type, or "" when Edgewise is used on this computer only."""
    url = os.environ.get("EDGEWISE_URL", "").rstrip("/").lower()
    parts = urlsplit(url)
    if url and not (parts.scheme in ("http", "https") and parts.hostname and url.endswith(f"//{parts.netloc}")):
        raise ImproperlyConfigured("EDGEWISE_URL must look like https://edgewise.example.org, with no path.")
    return url


def production_urls() -> tuple[str, str]:
    """The addresses of PostgreSQL and Redis, both empty in embedded mode."""
    database, redis = os.environ.get("EDGEWISE_DATABASE_URL", ""), os.environ.get("EDGEWISE_REDIS_URL", "")
    if bool(database) != bool(redis):
        raise ImproperlyConfigured("Set both EDGEWISE_DATABASE_URL and EDGEWISE_REDIS_URL, or neither.")
    return database, redis
