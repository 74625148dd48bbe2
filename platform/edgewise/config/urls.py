"""Every address."""

from typing import Any

from channels.security.websocket import WebsocketDenier
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter

from edgewise.accounts import api as accounts
from edgewise.analyses import api as analyses
from edgewise.analyses.consumers import SessionConsumer, VideoConsumer
from edgewise.config.health import health
from edgewise.config.static import static_file
from edgewise.sensors import api as sensors
from edgewise.sensors.consumers import ImuConsumer
from edgewise.training import api as training
from edgewise.training.media import playback

router = SimpleRouter(use_regex_path=False)
router.register("members", accounts.MemberViewSet)
router.register("invitations", accounts.InvitationViewSet)
router.register("tokens", accounts.TokenViewSet, "token")
router.register("athletes", training.AthleteViewSet)
router.register("sessions", training.SessionViewSet)
router.register("uploads", training.UploadViewSet)
router.register("videos", analyses.VideoViewSet)
router.register("jobs", analyses.JobViewSet)
router.register("corrections", analyses.CorrectionViewSet)
router.register("videos", sensors.ImuViewSet, "imu")
router.register("imu-files", sensors.SensorFileViewSet)

api_urlpatterns = [
    path("me/", accounts.me, name="me"),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    *router.urls,
]

urlpatterns = [
    path("healthz", health, name="health"),
    path("static/<path:name>", static_file, name="static"),
    path("media/videos/<uuid:pk>/playback.mp4", playback, name="playback"),
    path("api/", include((api_urlpatterns, "api"))),
    path("", include("edgewise.accounts.pages")),
    path("", include("edgewise.training.pages")),
    path("", include("edgewise.sensors.pages")),
]

consumers: dict[str, Any] = {
    "ws/sessions/<uuid:pk>/": SessionConsumer,
    "ws/videos/<uuid:pk>/": VideoConsumer,
    "ws/videos/<uuid:pk>/imu/": ImuConsumer,
    "<path:unknown>": WebsocketDenier,
    "": WebsocketDenier,
}
socket_urlpatterns: list[Any] = [path(route, consumer.as_asgi()) for route, consumer in consumers.items()]
