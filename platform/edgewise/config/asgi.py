"""The web application: `uvicorn edgewise.config.asgi:application`."""

import os

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "edgewise.config.settings")
django_application = get_asgi_application()

from edgewise.config.body_limit import BodyLimit  # noqa: E402 - these need the models, which load above
from edgewise.config.urls import socket_urlpatterns  # noqa: E402

application = ProtocolTypeRouter({"http": BodyLimit(django_application), "websocket": URLRouter(socket_urlpatterns)})
