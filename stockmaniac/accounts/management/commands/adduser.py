from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from stockmaniac.accounts.account_settings import BASE_CURRENCY
from stockmaniac.accounts.administration import COMMAND_LINE
from stockmaniac.accounts.commands import new_password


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
        password = new_password()
        try:
            with transaction.atomic():
                user = COMMAND_LINE.add(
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
