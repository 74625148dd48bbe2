"""A real `edgewise serve`, with its worker, on a free port.

with running_server(tmp_path) as server:  # embedded
    page.goto(server.link)

with production_services() as variables, running_server(tmp_path, variables) as server:
    ...
"""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil

from tests.support.waiting import wait_until

EDGEWISE = [sys.executable, "-c", "import sys; from edgewise.cli.main import main; sys.exit(main())"]


class Server:
    """`url` has no trailing slash. `link` is what the command printed: on a new data folder, the setup link."""

    def __init__(self, folder, variables=None):
        self.data = Path(folder) / "data"
        self.log_path = Path(folder) / "serve.log"
        self.environment = {**os.environ, "EDGEWISE_DATA": str(self.data), **(variables or {})}
        self.environment["DJANGO_SETTINGS_MODULE"] = "edgewise.config.settings"
        self.port = 0

    def start(self):
        """Again after `stop`, on the same port and data."""
        with self.log_path.open("w") as log:
            command = [*EDGEWISE, "serve", "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        printed = wait_until(self._printed_link, "the server's link")
        self.link, self.url, self.port = printed[1], printed[2], int(printed[3])
        httpx.get(f"{self.url}/healthz", timeout=60, trust_env=False).raise_for_status()

    def stop(self, signal_number=signal.SIGTERM):
        self.process.send_signal(signal_number)
        try:
            return self.process.wait(60)
        finally:
            self.process.kill()

    @property
    def log(self):
        return self.log_path.read_text()

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def manage(self, *arguments):
        """The output of a management command run on this server's data."""
        command = [sys.executable, "-m", "django", *arguments]
        return subprocess.run(command, env=self.environment, stdout=subprocess.PIPE, text=True, check=True).stdout

    def _printed_link(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"The server ended:\n{self.log}")
        return re.search(r"^  ((http://[\d.]+:(\d+))/\S*)\n", self.log, re.MULTILINE)


@contextmanager
def running_server(folder, variables=None):
    server = Server(folder, variables)
    try:
        server.start()
        yield server
    finally:
        server.stop()
        print(server.log)  # Pytest shows it when a test fails.
