from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser

from edgewise.accounts import services


class Command(BaseCommand):
    help = "Create an organisation and print the invitation link for its first admin."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            secret = services.create_organisation(options["name"])
        except ValidationError as error:
            raise CommandError(f"That name will not do. {' '.join(error.messages)}") from None
        self.stdout.write((settings.PUBLIC_URL or settings.DEFAULT_URL) + services.invitation_path(secret))
