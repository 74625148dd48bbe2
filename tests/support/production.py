"""Throwaway PostgreSQL and Redis servers on free loopback ports."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
import redis

from tests.support.waiting import free_port, wait_until


@contextmanager
def production_services():
    """Yields the variables that choose production mode. Skips the test where either program is missing."""
    with _postgres() as database_url, _redis() as redis_url:
        yield {"EDGEWISE_DATABASE_URL": database_url, "EDGEWISE_REDIS_URL": redis_url}


@contextmanager
def _postgres():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        pytest.skip("needs PostgreSQL's initdb")
    user = "postgres" if os.name == "posix" and os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    port, password = free_port(), secrets.token_hex(16)
    # Not under pytest's own folder, which the postgres user cannot enter.
    with tempfile.TemporaryDirectory(prefix="edgewise-postgres-") as folder:
        Path(folder, "password").write_text(password)
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)
        options = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
        account = ["--username=edgewise", "--pwfile=password", "--auth=scram-sha-256"]
        subprocess.run([initdb, "data", *account, "--encoding=UTF8", "--locale=C", "--no-sync"], check=True, **options)
        postgres = Path(initdb).resolve().with_name("postgres")
        url = f"postgresql://edgewise:{password}@127.0.0.1:{port}/postgres"
        with _running([postgres, "-D", "data", "-F", "-h", "127.0.0.1", "-p", str(port), "-k", ""], **options):
            wait_until(lambda: _answers(lambda: psycopg.connect(url).close()), "PostgreSQL")
            yield url


@contextmanager
def _redis():
    if not shutil.which("redis-server"):
        pytest.skip("needs redis-server")
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"
    with _running(
        ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], stdout=subprocess.DEVNULL
    ):
        with redis.from_url(url) as client:
            wait_until(lambda: _answers(client.ping), "Redis")
        yield url


@contextmanager
def _running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield
        finally:
            process.send_signal(signal.SIGINT)  # On SIGTERM, PostgreSQL would wait for its clients.


def _answers(call):
    with suppress(psycopg.OperationalError, redis.ConnectionError):
        call()
        return True
    return False
