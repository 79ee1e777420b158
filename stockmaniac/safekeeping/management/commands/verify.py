from typing import Any

from django.core.management import BaseCommand, CommandError

from stockmaniac.safekeeping.checking import content_problems, database_problems, inventory

MOST_SHOWN = 100


class Command(BaseCommand):
    help = "Check the database, every document and every book. The server may be running."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        problems = list(database_problems()) or list(content_problems())
        if problems:
            heading = f"{len(problems):,} problem{'' if len(problems) == 1 else 's'} found:"
            raise CommandError("\n".join([heading, *problems[:MOST_SHOWN]]))
        self.stdout.write(f"All is well: {inventory()}.")
