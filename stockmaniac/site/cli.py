"""The `stockmaniac` command: Django's, but it prepares the data folder first."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import DatabaseError

from stockmaniac import __version__
from stockmaniac.registry.contract import BrokenPluginError

_WITHOUT_DATA = frozenset(
    {"check", "makemessages", "makemigrations", "migrate", "showmigrations", "update_translations"}
)


def main() -> None:
    arguments = sys.argv[1:]
    if arguments == ["--version"]:
        sys.stdout.write(f"{__version__}\n")
        return
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        arguments.insert(0, "start")
    if arguments[0] == "start" and "--demo" in arguments:
        os.environ["STOCKMANIAC_DEMO"] = "on"
    os.environ["DJANGO_SETTINGS_MODULE"] = "stockmaniac.site.settings"
    os.umask(0o077)
    try:
        django.setup()
        if arguments[0] in get_commands().keys() - _WITHOUT_DATA and "--help" not in arguments:
            from stockmaniac.site.preparing import prepare

            prepare()
        execute_from_command_line(["stockmaniac", *arguments])
    except (BrokenPluginError, ImproperlyConfigured) as error:
        sys.exit(str(error))
    except DatabaseError as error:
        sys.exit(f"The database cannot be used: {error}")
