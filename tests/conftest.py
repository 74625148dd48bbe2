"""What every test shares: the real data, and the rule that nothing skips in CI."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may skip in CI: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def shared_data():
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the real data in ../shared")
    return SHARED / "data"


@pytest.fixture(scope="session")
def single_axel(shared_data):
    """Its source marks take-off at frame 65 and landing at frame 80."""
    return shared_data / "skating/typed/single_axel.mp4"


@pytest.fixture(scope="session")
def video_variants(single_axel, tmp_path_factory):
    """The single Axel as phones and camcorders save it, in the folders same, shifted and refuse."""
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg to write the variants")
    folder = tmp_path_factory.mktemp("variants")
    subprocess.run(["bash", SHARED / "tools/video_variants.sh", single_axel, folder], check=True)
    return folder
