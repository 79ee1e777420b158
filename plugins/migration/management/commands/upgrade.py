from typing import Any

from django.core.management import BaseCommand

from stockmaniac.plugins.migration.upgrading import prepare


class Command(BaseCommand):
    help = "Prepare or upgrade the data, and do nothing else. Other commands do this first."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        prepare()
