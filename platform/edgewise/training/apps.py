from django.apps import AppConfig


class TrainingConfig(AppConfig):
    name = "edgewise.training"

    def ready(self) -> None:
        from edgewise.training import cleanup  # noqa: F401 - connects its signals
