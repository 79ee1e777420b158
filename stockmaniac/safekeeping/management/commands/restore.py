from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from stockmaniac.safekeeping.restoring import restore


class Command(BaseCommand):
    help = "Check a backup, and make it this installation's data."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--overwrite", action="store_true", help="replace the data that is here"
        )
        parser.add_argument("--dry-run", action="store_true", help="only check the backup")

    def handle(
        self, *args: Any, file: Path, overwrite: bool, dry_run: bool, **options: Any
    ) -> None:
        if not file.is_file():
            raise CommandError(f"There is no file {file}.")
        restore(file, self.stdout.write, overwrite=overwrite, dry_run=dry_run)
