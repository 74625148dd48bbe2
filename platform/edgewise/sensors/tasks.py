"""The Celery task that brings a comparison up to date."""

from celery import Task

from edgewise.config.celery import app
from edgewise.sensors.models import Comparison


@app.task(name=Comparison.task_name, bind=True)
def compare_sensors(task: Task, comparison_id: str) -> None:
    from edgewise.sensors import run  # Its libraries are large, and many workers never meet an IMU file.

    run.run_job(comparison_id, task.request.hostname)
