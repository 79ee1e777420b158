"""What the benchmarks share: a made-up book in a real installation, and a way to time it."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import django
from bs4 import BeautifulSoup
from django.contrib.auth import get_user_model

from tests.support.installation import ROOT, Installation

TOOLS = Path(os.environ.get("STOCKMANIAC_SAMPLES", ROOT.parent / "shared")) / "tools"
USER = "investor"
SIZES = ("small", "usual", "large")


def book_options(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("size", nargs="?", default="usual", choices=SIZES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tricky", action="store_true", help="with splits, shorts and transfers")
    return parser


def milliseconds(action):
    start = perf_counter()
    action()
    return (perf_counter() - start) * 1000


def median_ms(action, runs=15, before=lambda: None):
    """`before` runs ahead of each time, and is not counted."""
    times = []
    for _ in range(runs):
        before()
        times.append(milliseconds(action))
    return statistics.median(times)


class Bench:
    """A book's files, and an installation with one empty account."""

    def __init__(self, folder, options, **installation):
        self.book = folder / "book"
        flags = ["--seed", str(options.seed), *["--tricky"] * options.tricky]
        print(_tool("make-book", options.size, self.book, *flags))
        # The floor knows no short sales, so it is timed on the plain book of the same size.
        self._plain_book = folder / "plain" if options.tricky else self.book
        if options.tricky:
            _tool("make-book", options.size, self._plain_book, *flags[:2])
        self.installation = Installation(folder, **installation)
        self.installation.run("adduser", USER, "--admin")

    def load(self):
        self.installation.run("import", "--user", USER, *self.book.iterdir())

    def set_up_django(self):
        """Let this process use the installation's database. Gives the account."""
        os.environ.update(
            self.installation.environment, DJANGO_SETTINGS_MODULE="stockmaniac.site.settings"
        )
        django.setup()
        return get_user_model().objects.get(username=USER)

    def floor(self):
        """The least work that valuing this book needs, in milliseconds, measured now."""
        return float(_tool("floor", self._plain_book))


@contextmanager
def bench(options, **installation):
    with tempfile.TemporaryDirectory() as folder:
        yield Bench(Path(folder), options, **installation)


def fetch(session, url):
    response = session.get(url)
    assert response.ok, (url, response.status_code)
    assert "/login/?next=" not in response.url, "the login page would be timed instead"
    return response


def hidden_fields(session, url, form_id):
    """What a browser would send along with that form."""
    # Parsing all of a large book's page would take longer than everything that is timed.
    markup = fetch(session, url).text.partition(f'id="{form_id}"')[2].partition("</form>")[0]
    form = BeautifulSoup(markup, "html.parser")
    return {each["name"]: each.get("value", "") for each in form.select("input[type=hidden]")}


def send(session, url, form_id, **values):
    form = hidden_fields(session, url, form_id) | values
    assert session.post(url, form, allow_redirects=False).status_code == 302


def buy(session, url):
    order = {"kind": "buy", "portfolio": 1, "security": "S0000", "quantity": 1, "price": 9}
    send(session, f"{url}/order_editor/", "transaction_form", day="2025-06-02", **order)


def memory(server, measure):
    """In MB, on Linux. VmHWM is the peak."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(rf"{measure}:\s+(\d+)", status)[1]) / 1024


def show_all(times, floor):
    for name, time in {"floor": floor, **times}.items():
        show(name, time, floor)


def show(name, time, floor):
    print(f"{name[:70]:70}{time:9.1f} ms{time / floor:8.2f} × floor")


def _tool(name, *arguments):
    command = [sys.executable, TOOLS / name, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
