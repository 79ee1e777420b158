import gc
import signal
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.core.wsgi import get_wsgi_application
from waitress import create_server

from stockmaniac.accounts.first_admin import first_admin_path
from stockmaniac.updater import scheduler

THREADS = 8


class Command(BaseCommand):
    help = "Serve StockManiac, and keep quotes and rates fresh."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.allow_abbrev = False  # --demo is looked for before Django starts
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--demo", action="store_true", help="a made-up household, offline")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        try:
            server = create_server(get_wsgi_application(), host=host, port=port, threads=THREADS)
        except (OSError, ValueError) as error:
            raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from None
        if settings.DEMO:
            call_command("fill_demo")
        self._announce(host, getattr(server, "effective_port", port))
        _tune_interpreter()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with scheduler.running():
            server.run()

    def _announce(self, host: str, port: int) -> None:
        address = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        self.stdout.write(f"StockManiac is at {address}/ and keeps its data in {settings.DATA_DIR}")
        if path := first_admin_path():
            self.stdout.write(
                f"Open this link to create the first account:\n\n    {address}{path}\n"
            )
        self.stdout.flush()


def _tune_interpreter() -> None:
    # Replaying a book makes many small objects, and each full collection would walk all of Django.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
    # A request gives up the GIL at each database row, and must get it back from the updater.
    sys.setswitchinterval(0.0005)
