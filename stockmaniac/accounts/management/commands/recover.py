from argparse import ArgumentParser
from typing import Any

from django.core.cache import cache
from django.core.management import BaseCommand

from stockmaniac.accounts.administration import COMMAND_LINE
from stockmaniac.accounts.commands import new_password, user_named


class Command(BaseCommand):
    help = (
        "Let a locked-out account back in: enable it, remove its second factor and set a new "
        "password, from STOCKMANIAC_PASSWORD or a prompt."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--admin", action="store_true", help="also make it an admin")

    def handle(self, *args: Any, name: str, admin: bool, **options: Any) -> None:
        user = user_named(name)
        COMMAND_LINE.reset_password(user, new_password(), temporary=False)
        COMMAND_LINE.reset_second_factor(user)
        COMMAND_LINE.set_active(user, active=True)
        if admin:
            COMMAND_LINE.set_admin(user, admin=True)
        cache.clear()  # it holds the failed attempts, by name and by address
        self.stdout.write(f"{user.username} can sign in now, with no second factor.")
