from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from stockmaniac.accounts.models import User
from stockmaniac.safekeeping.archive import is_backup, write_backup
from stockmaniac.safekeeping.checking import inventory
from stockmaniac.safekeeping.schema import standing_in


class Command(BaseCommand):
    help = "Write the whole installation to one file. The server may be running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if not file.parent.is_dir():
            raise CommandError(f"There is no folder {file.parent}.")
        # A slip of the hand must not replace the database, an export or a device.
        if file.exists() and not (file.is_file() and (is_backup(file) or not file.stat().st_size)):
            raise CommandError(f"{file} is there and is no backup. Give the name of a new file.")
        if not User.objects.exists():
            raise CommandError(
                f"The installation in {settings.DATA_DIR} has no account, so nothing was written."
            )
        write_backup(file, look_at=self._count)
        self.stdout.write(f"{file} holds {self._inventory}.")

    def _count(self, copy: Path) -> None:
        with standing_in(copy):
            self._inventory = inventory()
