"""WebSockets that send videos as they change. Every message passes the access rule anew."""

from typing import Any
from uuid import UUID

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from rest_framework.renderers import JSONRenderer

from edgewise.accounts import access
from edgewise.accounts.models import Member
from edgewise.accounts.scoping import Rule
from edgewise.accounts.sockets import socket_member
from edgewise.analyses.serializers import VideoSerializer, videos_to_show
from edgewise.config.live import group_name

NOT_FOUND = 4404


class VideosConsumer(AsyncJsonWebsocketConsumer):
    kind: str
    visible: Rule
    video_field: str
    serializer_class = VideoSerializer

    async def connect(self) -> None:
        self.pk: UUID = self.scope["url_route"]["kwargs"]["pk"]
        self.shown: dict[str, dict[str, Any]] = {}
        if not (member := await database_sync_to_async(self._watcher)()):
            await self.close()
            return
        # Joined before the first look, so that no change falls between the two.
        self.groups = [group_name(self.kind, self.pk), group_name("member", member.pk)]
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.accept()
        await self._send_changes()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **kwargs: Any) -> None:
        """The client has nothing to say here."""

    async def video_changed(self, event: dict[str, str]) -> None:
        await self._send_changes(only=event["video_id"])

    async def access_changed(self, event: dict[str, str]) -> None:
        await self._send_changes()

    async def _send_changes(self, only: str | None = None) -> None:
        if not self.groups:
            return
        videos = await database_sync_to_async(self._look)(only)
        for gone in [pk for pk in self.shown if pk not in (videos or {}) and only in (None, pk)]:
            del self.shown[gone]
            await self.send_json({"type": "deleted", "id": gone})
        if videos is None:
            await self._leave()
            return
        for pk, video in videos.items():
            if self.shown.get(pk) != video:
                self.shown[pk] = video
                await self.send_json({"type": "video", "video": video})

    async def _leave(self) -> None:
        while self.groups:
            await self.channel_layer.group_discard(self.groups.pop(), self.channel_name)
        await self.close(NOT_FOUND)

    def _watcher(self) -> Member | None:
        member = socket_member(self.scope)
        return member if member and self.visible(member).filter(pk=self.pk).exists() else None

    def _look(self, only: str | None) -> dict[str, dict[str, Any]] | None:
        if not (member := self._watcher()):
            return None
        videos = videos_to_show(member).filter(**{self.video_field: self.pk})
        shown = self.serializer_class(videos.filter(pk=only) if only else videos, many=True, context={"member": member})
        return {video["id"]: video for video in shown.data}

    @classmethod
    async def encode_json(cls, content: Any) -> str:
        return JSONRenderer().render(content).decode()


class SessionConsumer(VideosConsumer):
    kind = video_field = "session"
    visible = staticmethod(access.visible_sessions)


class VideoConsumer(VideosConsumer):
    kind, video_field = "video", "pk"
    visible = staticmethod(access.visible_videos)
