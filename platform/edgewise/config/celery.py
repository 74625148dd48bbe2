"""The Celery application: `celery -A edgewise.config.celery worker`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "edgewise.config.settings")

app = Celery("edgewise", include=["edgewise.analyses.tasks", "edgewise.sensors.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
