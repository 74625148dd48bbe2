"""Every HTTP address. The socket routes are in asgi.py."""

from django.urls import include, path, re_path

from edgewise.config.health import health
from edgewise.config.static import static_file

urlpatterns = [
    path("healthz", health, name="health"),
    re_path(r"^static/(?P<name>(?:[\w-][\w.-]{0,99}/){0,9}[\w-][\w.-]{0,99})$", static_file, name="static"),
    path("", include("edgewise.accounts.pages")),
    path("", include("edgewise.training.pages")),
]
