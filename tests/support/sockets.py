"""WebSockets to the real ASGI application, inside the test process."""

from channels.testing import WebsocketCommunicator
from django.conf import settings

from edgewise.config.asgi import application
from tests.support.club import client_for


def cookie_of(client):
    return {"cookie": f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"}


def signed_in(member):
    return cookie_of(client_for(member)) if member else {}


def socket_to(path, headers):
    headers = {"host": "localhost:8000", **headers}
    return WebsocketCommunicator(application, path, [(name.encode(), text.encode()) for name, text in headers.items()])


async def is_accepted(path, headers):
    socket = socket_to(path, headers)
    accepted, _ = await socket.connect(timeout=30)
    await socket.disconnect(timeout=30)
    return accepted
