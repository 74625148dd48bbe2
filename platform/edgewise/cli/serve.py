"""`edgewise serve`: the web server and a worker, started and stopped together."""

import argparse
import errno
import os
import socket
import sys
from typing import Any

from filelock import FileLock, Timeout

from edgewise_analysis.folders import data_folder


def register(commands: Any) -> None:
    parser = commands.add_parser("serve", help="run the web application and its worker")
    parser.add_argument("--port", type=_port, default=8000, help="default: 8000; 0 takes any free port")
    parser.add_argument("--host", default="127.0.0.1", help="default: this computer only; others need EDGEWISE_URL")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    if args.host not in ("127.0.0.1", "localhost", "::1") and not os.environ.get("EDGEWISE_URL"):
        sys.exit(f"To serve on {args.host}, set EDGEWISE_URL to the address that people will type.")
    with _lock_data_folder(), _listen(args.host, args.port) as listener:
        _set_up_django()
        from edgewise.serving.web import serve

        serve(listener)
    return 0


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


def _lock_data_folder() -> Any:
    folder = data_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(folder / "serve.lock").acquire(blocking=False)
    except Timeout:
        sys.exit(f"Another `edgewise serve` is using {folder}. Stop it, or set EDGEWISE_DATA to another folder.")
    except OSError as error:
        sys.exit(f"Cannot write to {folder}: {error.strerror}. Set EDGEWISE_DATA to another folder.")


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(f"Port {port} is taken by another program. Choose another with --port.")
        sys.exit(f"Cannot listen on {host} port {port}: {error.strerror}")


def _set_up_django() -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import call_command
    from django.db import OperationalError

    # Not a default: the shell may name the settings of some other Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "edgewise.config.settings"
    try:
        django.setup()
        call_command("migrate", verbosity=0)
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"Cannot use the database: {error}")
