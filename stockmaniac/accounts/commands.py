"""The base of commands that act for one user."""

from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from stockmaniac.accounts.models import User


class UserCommand(BaseCommand):
    """Takes `--user`, and reports refused input as a plain message."""

    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--user", required=True, metavar="NAME")

    def handle(self, *args: Any, **options: Any) -> None:
        name = options.pop("user")
        try:
            user = User.objects.get_by_natural_key(name)
        except User.DoesNotExist:
            raise CommandError(f"There is no user {name!r}. `adduser` creates one.") from None
        try:
            self.handle_for(user, **options)
        except ValidationError as error:
            raise CommandError("\n".join(error.messages)) from None

    def handle_for(self, user: User, **options: Any) -> None:
        raise NotImplementedError
