"""Nudges to open sockets. A nudge carries ids only: each socket looks up for itself what its user may see."""

import logging
from uuid import UUID

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)


def group_name(kind: str, pk: UUID) -> str:
    return f"{kind}.{pk}"


def video_changed(video_id: UUID, session_id: UUID) -> None:
    for group in group_name("video", video_id), group_name("session", session_id):
        _send_after_commit(group, {"type": "video.changed", "video_id": str(video_id)})


def access_changed(member_id: UUID) -> None:
    _send_after_commit(group_name("member", member_id), {"type": "access.changed"})


def _send_after_commit(group: str, message: dict[str, str]) -> None:
    def send() -> None:
        try:
            async_to_sync(get_channel_layer().group_send)(group, message)  # type: ignore[union-attr]
        except Exception as error:  # noqa: BLE001 - the rows are the truth, and a socket reads them when it reconnects
            logger.warning("Could not send a live update: %r", error)

    transaction.on_commit(send)
