"""From a video to measurements. A plain library: it knows nothing of Django or Celery."""
