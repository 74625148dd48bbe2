from django.apps import AppConfig


class SensorsConfig(AppConfig):
    name = "edgewise.sensors"

    def ready(self) -> None:
        from edgewise.sensors import cleanup, signals  # noqa: F401 - connects their receivers
