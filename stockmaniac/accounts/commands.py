"""What the commands that act for one user share."""

import os
import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from stockmaniac.accounts.models import User


class UserCommand(BaseCommand):
    """Takes `--user`, and reports refused input as a plain message."""

    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--user", required=True, metavar="NAME")

    def handle(self, *args: Any, **options: Any) -> None:
        user = user_named(options.pop("user"))
        try:
            self.handle_for(user, **options)
        except ValidationError as error:
            raise CommandError("\n".join(error.messages)) from None

    def handle_for(self, user: User, **options: Any) -> None:
        raise NotImplementedError


def user_named(name: str) -> User:
    try:
        return User.objects.get_by_natural_key(name)
    except User.DoesNotExist:
        raise CommandError(f"There is no user {name!r}. `adduser` creates one.") from None


def new_password() -> str:
    """From STOCKMANIAC_PASSWORD, or else from a prompt."""
    password = os.environ.get("STOCKMANIAC_PASSWORD") or _ask_password()
    try:
        validate_password(password)
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from None
    return password


def _ask_password() -> str:
    if not sys.stdin.isatty():
        raise CommandError("There is no terminal to ask for a password. Set STOCKMANIAC_PASSWORD.")
    password = getpass("Password: ")
    if password != getpass("The same again: "):
        raise CommandError("The two passwords differ.")
    return password
