import signal
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command

from stockmaniac.accounts.first_admin import first_admin_path
from stockmaniac.site.server import listen
from stockmaniac.site.tuning import tune_interpreter
from stockmaniac.site.warming import warm_up
from stockmaniac.updater import scheduler

_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # noqa: S104 - only if asked for


class Command(BaseCommand):
    help = "Serve StockManiac, and keep quotes and rates fresh."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.allow_abbrev = False  # --demo is looked for before Django starts
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--demo", action="store_true", help="a made-up household, offline")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        tune_interpreter()
        try:
            server = listen(host, port)
        except (OSError, ValueError) as error:
            raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from None
        if settings.DEMO:
            call_command("fill_demo")
        warming = warm_up()
        self._announce(host, getattr(server, "effective_port", port))
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with scheduler.running(after=warming):
            server.run()

    def _announce(self, host: str, port: int) -> None:
        first, *others = addresses = _addresses(host, port)
        self.stdout.write(f"StockManiac is at {first}/ and keeps its data in {settings.DATA_DIR}")
        for address in others:
            self.stdout.write(f"Other devices reach it at {address}/")
        if path := first_admin_path():
            usable = others if settings.PUBLIC_URL else addresses
            links = "".join(f"    {address}{path}\n" for address in usable)
            self.stdout.write(f"Open this link to create the first account:\n\n{links}")
        self.stdout.flush()


def _addresses(host: str, port: int) -> list[str]:
    names = [_EVERYWHERE[host], socket.gethostname()] if host in _EVERYWHERE else [host]
    direct = [f"http://{f'[{name}]' if ':' in name else name}:{port}" for name in names]
    return [direct[0], settings.PUBLIC_URL.origin] if settings.PUBLIC_URL else direct
