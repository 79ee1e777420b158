"""The `stockmaniac` command: Django's, but it prepares the data folder first."""

import atexit
import gc
import os
import signal
import sys
from io import TextIOWrapper

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line, get_commands
from django.db import Error as DatabaseError

from stockmaniac import __version__
from stockmaniac.registry.contract import BrokenPluginError
from stockmaniac.safekeeping.failures import SafekeepingError, explained
from stockmaniac.site.data_folder import demand_installation, make_private_folder

# `restore` must also work on data that is damaged or too new.
_UNPREPARED = frozenset(
    {
        "check",
        "makemessages",
        "makemigrations",
        "restore",
        "showmigrations",
        "upgrade",
        "update_translations",
    }
)
# With a mistyped folder, these would report success on an empty installation of their own making.
_NEEDING_DATA = frozenset({"backup", "export", "import", "recover", "report", "update", "verify"})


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
    # Our tables are too small for numpy's threads, which would only keep the other cores busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.umask(0o077)
    # A name that the terminal cannot show must not fail a command that has done its work.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Starting up and replaying a book make many small objects, and hardly any garbage.
    gc.set_threshold(30_000, 4, 4)
    atexit.register(gc.freeze)  # or Python would walk them all once more on its way out
    try:
        django.setup()
        if arguments[0] in get_commands() and {"-h", "--help"}.isdisjoint(arguments):
            _prepare(*arguments)
        execute_from_command_line(["stockmaniac", *arguments])
    except (BrokenPluginError, ImproperlyConfigured, SafekeepingError) as error:
        sys.exit(str(error))
    except (DatabaseError, OSError) as error:
        sys.exit(explained(error))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _prepare(command: str, *options: str) -> None:
    # A service may start before the server that sets the installation up.
    if command in _NEEDING_DATA and "--forever" not in options:
        demand_installation()
    make_private_folder(settings.DATA_DIR)
    if command not in _UNPREPARED:
        call_command("upgrade")
