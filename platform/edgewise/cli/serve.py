"""`edgewise serve`: the web server and a worker, started and stopped together."""

import argparse
import errno
import os
import socket
import sys

from filelock import AcquireReturnProxy, FileLock, Timeout

from edgewise.cli.arguments import Commands, number_between
from edgewise_analysis.folders import data_folder

DEFAULT_PORT = 8000


def register(commands: Commands) -> None:
    parser = commands.add_parser("serve", help="run the web application and its worker")
    port = number_between(0, 65535, int)
    parser.add_argument("--port", type=port, help=f"default: {DEFAULT_PORT} if it is free; 0 takes any free port")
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


def _lock_data_folder() -> AcquireReturnProxy:
    folder = data_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(folder / "serve.lock").acquire(blocking=False)
    except Timeout:
        sys.exit(f"Another `edgewise serve` is using {folder}. Stop it, or set EDGEWISE_DATA to another folder.")
    except OSError as error:
        sys.exit(f"Cannot write to {folder}: {error.strerror}. Set EDGEWISE_DATA to another folder.")


def _listen(host: str, asked_port: int | None) -> socket.socket:
    port = DEFAULT_PORT if asked_port is None else asked_port
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            sys.exit(f"Cannot listen on {host} port {port}: {error.strerror}")
    taken = f"Port {port} is taken by another program."
    # EDGEWISE_URL leads people to one port, so no other will do.
    if asked_port is not None or os.environ.get("EDGEWISE_URL"):
        sys.exit(f"{taken} Choose another with --port.")
    print(f"{taken} Edgewise takes a free one this time.", file=sys.stderr)
    return _listen(host, 0)


def _set_up_django() -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import call_command
    from django.db import OperationalError

    # Not a default: the shell may name the settings of some other Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "edgewise.config.settings"
    try:
        django.setup()
    except (ImproperlyConfigured, ValueError) as error:
        sys.exit(f"A setting is wrong. {error}")
    try:
        call_command("migrate", verbosity=0)
    except OperationalError as error:
        sys.exit(f"Cannot use the database: {error}")
