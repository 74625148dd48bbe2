from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from edgewise.accounts import services


class Command(BaseCommand):
    help = "Print the link that creates the first organisation and its admin."

    def handle(self, *args: Any, **options: Any) -> None:
        if not services.needs_setup():
            raise CommandError("Edgewise has already been set up.")
        self.stdout.write((settings.PUBLIC_URL or settings.DEFAULT_URL) + services.setup_path())
