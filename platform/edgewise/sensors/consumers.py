"""The WebSocket of the comparison page."""

from edgewise.analyses.consumers import VideoConsumer
from edgewise.sensors.serializers import VideoWithImuSerializer


class ImuConsumer(VideoConsumer):
    serializer_class = VideoWithImuSerializer
