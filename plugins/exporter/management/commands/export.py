from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import CommandError

from stockmaniac.accounts.commands import UserCommand
from stockmaniac.accounts.models import User
from stockmaniac.documents.content import DamagedError
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.plugins.exporter.everything import export


class Command(UserCommand):
    help = "Write everything that a user owns into a zip that `import` reads."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle_for(self, user: User, **options: Any) -> None:
        path: Path = options["file"]
        if path.exists() and not path.is_file():
            raise CommandError(f"{path}: it is not a file.")
        try:
            # A failure must not leave half a zip, or cost the export that was there before.
            with TemporaryDirectory(dir=path.parent, prefix=".export") as folder:
                with (partial := Path(folder, "zip")).open("wb") as file:
                    file.writelines(export(user, EXPORT_PARTS))
                partial.replace(path)
        except OSError as error:
            raise CommandError(f"{path}: {error.strerror}.") from None
        except DamagedError as error:
            raise CommandError(f"{error} Nothing was exported.") from None
        self.stdout.write(f"Exported {user.username} to {path}.")
