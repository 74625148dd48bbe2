"""`edgewise serve` as a process: how it starts, stops and recovers."""

import os
import signal
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from django.core.exceptions import ImproperlyConfigured

from edgewise.cli import serve
from edgewise.config import environment
from tests.support.client import Coach, watch
from tests.support.server import EDGEWISE, running_server
from tests.support.waiting import wait_until

ROOT = Path(__file__).parents[2]
GATED = {"PYTHONPATH": os.pathsep.join([str(ROOT / "tests/support/gated"), str(ROOT)])}


def refusal(folder, *arguments):
    variables = {**os.environ, "EDGEWISE_DATA": str(folder)}
    ended = subprocess.run([*EDGEWISE, "serve", *arguments], env=variables, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 1 and "Traceback" not in ended.stderr
    return ended.stderr


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_job_outlives_a_stop_a_crash_of_the_worker_and_a_kill_of_the_server(tmp_path, clip):
    with running_server(tmp_path, GATED) as server, Coach(server) as coach:
        assert "is using" in refusal(server.data, "--port", "0")
        pk = coach.upload(clip)

        def worker_in_mid_job():
            with coach.socket(f"videos/{pk}") as updates:
                watch(updates, until=lambda latest: latest[pk]["job"]["stage"] == "Waiting at the gate")
            (worker,) = server.children()
            return worker

        worker = worker_in_mid_job()
        assert server.stop(signal.SIGINT) == 0
        assert has_ended(worker) and "Traceback" not in server.log
        server.start()
        assert server.link == f"{server.url}/"

        worker_in_mid_job().kill()
        wait_until(lambda: "started again" in server.log, "a new worker")

        worker = worker_in_mid_job()
        server.process.kill()
        wait_until(lambda: has_ended(worker), "the orphaned worker to end")
        (server.data / "gate").touch()
        server.start()
        assert coach.wait_for(pk, "done", "failed")["has_result"]
        assert not list(server.data.glob("media/videos/*/run-*"))
        (worker,) = server.children()
        assert server.stop(signal.SIGTERM) == 0
        assert has_ended(worker)


def test_taken_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is taken" in refusal(tmp_path, "--port", str(port))


def test_taken_default_port_gives_way_to_a_free_one_unless_the_address_is_public(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(serve, "DEFAULT_PORT", taken.getsockname()[1])
        with serve._listen("127.0.0.1", None) as listener:
            assert listener.getsockname() != taken.getsockname()
        monkeypatch.setenv("EDGEWISE_URL", "https://edgewise.example.org")
        with pytest.raises(SystemExit, match="is taken"):
            serve._listen("127.0.0.1", None)


def test_serving_beyond_this_computer_needs_its_address(tmp_path):
    assert "set EDGEWISE_URL" in refusal(tmp_path, "--host", "127.0.0.2")


def test_command_line_loads_no_django_until_it_serves():
    code = "import sys, edgewise.cli.main; print('django' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_secret_key_is_made_once_and_kept_private(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(environment.stored_secret_key, [tmp_path] * 8))
    assert len(key) >= 50
    assert os.name != "posix" or stat.S_IMODE((tmp_path / "secret-key").stat().st_mode) == 0o600


@pytest.mark.parametrize("url", ["edgewise.example.org", "ftp://example.org", "https://example.org/edgewise"])
def test_public_address_must_be_an_origin(monkeypatch, url):
    monkeypatch.setenv("EDGEWISE_URL", url)
    with pytest.raises(ImproperlyConfigured, match="EDGEWISE_URL"):
        environment.public_url()


def test_half_of_production_mode_is_refused(monkeypatch):
    monkeypatch.setenv("EDGEWISE_DATABASE_URL", "postgresql:///edgewise")
    with pytest.raises(ImproperlyConfigured, match="both"):
        environment.production_urls()
