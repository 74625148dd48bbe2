"""Secrets are shown once and stored as digests. They are long and random, so a quick hash is enough."""

import hashlib
import secrets


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def new_secret() -> str:
    return secrets.token_urlsafe(32)
