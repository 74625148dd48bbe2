"""A cap on request bodies. Django stores a whole body before any view, or any check of who sent it, runs."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from edgewise.training.uploads import MAX_CHUNK_BYTES

MAX_BODY_BYTES = 2**20
CHUNK_PATHS = ("/api/uploads/", "/api/imu-files/")

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class BodyLimit:
    def __init__(self, app: Callable[..., Awaitable[None]]) -> None:
        self.app = app

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        is_chunk = scope["method"] == "PATCH" and scope["path"].startswith(CHUNK_PATHS)
        limit = MAX_CHUNK_BYTES if is_chunk else MAX_BODY_BYTES
        if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
            await _refuse(send, limit)
            return
        received = 0

        async def counted_receive() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
            await _refuse(send, limit)
            return {"type": "http.disconnect"}

        await self.app(scope, counted_receive, send)


async def _refuse(send: Send, limit: int) -> None:
    body = json.dumps({"detail": f"The request is larger than the limit of {limit // 2**20} MiB."}).encode()
    await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", b"application/json")]})
    await send({"type": "http.response.body", "body": body})
