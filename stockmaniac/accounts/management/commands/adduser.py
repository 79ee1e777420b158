import os
import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from stockmaniac.accounts.account_settings import BASE_CURRENCY
from stockmaniac.accounts.models import User


class Command(BaseCommand):
    help = "Create an account. The password comes from STOCKMANIAC_PASSWORD or a prompt."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--admin", action="store_true", help="may manage accounts")
        parser.add_argument(
            "--restricted", action="store_true", help="starts with no plugin granted"
        )
        parser.add_argument("--currency", type=str.upper, help="the base currency, such as EUR")

    def handle(self, *args: Any, **options: Any) -> None:
        currency = options["currency"]
        if currency and not BASE_CURRENCY.accepts(currency):
            raise CommandError(f"{currency!r} is not the code of a currency in use, such as EUR.")
        password = os.environ.get("STOCKMANIAC_PASSWORD") or _ask_password()
        try:
            validate_password(password)
            with transaction.atomic():
                user = User.objects.add(
                    options["name"],
                    password,
                    admin=options["admin"],
                    restricted=options["restricted"],
                )
                if currency:
                    user.preferences[BASE_CURRENCY] = currency
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        self.stdout.write(f"{user.username} can sign in now.")


def _ask_password() -> str:
    if not sys.stdin.isatty():
        raise CommandError("There is no terminal to ask for a password. Set STOCKMANIAC_PASSWORD.")
    password = getpass("Password: ")
    if password != getpass("The same again: "):
        raise CommandError("The two passwords differ.")
    return password
