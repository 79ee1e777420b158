from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from stockmaniac.plugins.migration.roles import grant


class Command(BaseCommand):
    help = "Let a PostgreSQL role run `update quotes` and `update rates`, and nothing else."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("role", metavar="ROLE")

    def handle(self, *args: Any, role: str, **options: Any) -> None:
        grant(role)
        self.stdout.write(f"The role {role} can now run `update quotes` and `update rates`.")
