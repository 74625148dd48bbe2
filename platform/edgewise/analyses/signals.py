"""What other apps can listen for."""

from django.dispatch import Signal

# With `video_id`, in the worker, once a new result and its files are committed. It may come twice.
result_stored = Signal()
