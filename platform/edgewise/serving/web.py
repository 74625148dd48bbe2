"""The main process: it answers requests, and keeps a worker running beside it."""

import os
import signal
import socket
import sys

import uvicorn
from django.conf import settings
from django.db import connection

from edgewise.accounts import services
from edgewise.config.asgi import application
from edgewise.config.broker import reset_broker
from edgewise.serving.supervisor import supervised_worker


def serve(listener: socket.socket) -> None:
    if sys.platform != "win32" and os.geteuid() == 0:
        print("Edgewise is running as root. An ordinary user is safer.", file=sys.stderr)
    if settings.EMBEDDED:
        reset_broker()
    config = uvicorn.Config(
        application,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        ws_max_size=2**12,
        timeout_graceful_shutdown=2,  # A paused video holds its connection open for ever.
    )
    server = uvicorn.Server(config)
    # Uvicorn raises the signal again once it has stopped, which by default would skip the worker's shutdown.
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, server.handle_exit)
    with supervised_worker():
        print(_greeting(listener), flush=True)
        connection.close()
        server.run(sockets=[listener])


def _greeting(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    url = settings.PUBLIC_URL or (f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")
    if services.needs_setup():
        return f"Edgewise is running. Open this link to create the first account:\n\n  {url}{services.setup_path()}\n"
    return f"Edgewise is running:\n\n  {url}/\n"
