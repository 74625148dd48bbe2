"""The real settings, in embedded mode on a scratch folder, so that tests and mypy never touch anyone's data."""

import atexit
import os
import shutil
import tempfile

os.environ["EDGEWISE_DATA"] = tempfile.mkdtemp(prefix="edgewise-test-")
atexit.register(shutil.rmtree, os.environ["EDGEWISE_DATA"], ignore_errors=True)
for variable in ("EDGEWISE_DATABASE_URL", "EDGEWISE_REDIS_URL", "EDGEWISE_URL", "EDGEWISE_DEBUG"):
    os.environ.pop(variable, None)

from edgewise.config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
