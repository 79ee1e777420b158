"""A real installation in a folder of its own, driven through its command line."""

import atexit
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tests.support import postgres

ROOT = Path(__file__).resolve().parents[2]
PASSWORD = "correct horse battery"
TEN_X = "date,type,portfolio,symbol,quantity,price\n2024-03-04,buy,Main,X,10,20\n"


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    output: str

    @property
    def first_admin_link(self):
        while "/setup/" not in self.output:
            self.output += _next_line(self.process)
        return re.search(r"http://\S+/setup/\S+", self.output)[0]


class Installation:
    """Without a stand-in's port, the updater is off. TEST_DATABASE_URL puts it on PostgreSQL."""

    def __init__(self, folder, market_port=None, program=None, **environment):
        self.data = folder / "data"
        self._folder = ROOT if market_port else folder
        launcher = (
            ["-m", "tests.support.launch", str(market_port)]
            if market_port
            else [ROOT / "manage.py"]
        )
        self.program = program or [sys.executable, *launcher]
        self.environment = os.environ | {
            "STOCKMANIAC_DATA": str(self.data),
            "STOCKMANIAC_PASSWORD": PASSWORD,
            "STOCKMANIAC_UPDATER": "on" if market_port else "off",
            "PYTHONDONTWRITEBYTECODE": "",  # or each process would compile the project again
            "STOCKMANIAC_BACKUPS_KEPT": "0",
            **environment,
        }
        if "DATABASE_URL" not in environment:
            self.environment["DATABASE_URL"] = postgres.SERVER_URL and _database_for(folder)

    def prepared(self, *account, book=""):
        """Give it the data that `upgrade`, `adduser *account` and importing the book would leave.

        It is a copy, since those commands take seconds.
        """
        is_demo = "STOCKMANIAC_DEMO" in self.environment
        url = "" if is_demo else self.environment["DATABASE_URL"]
        original = _original(account, book, on_postgresql=bool(url))
        folder = self.data / ("stockmaniac-demo" if is_demo else "")
        shutil.copytree(original.data, folder, dirs_exist_ok=True)
        if url:
            postgres.copy_database(original.environment["DATABASE_URL"], url)
        return self

    def run(self, *arguments, check=True):
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self._folder,
            capture_output=True,
            text=True,
            check=False,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    @contextmanager
    def running(self, *arguments):
        with subprocess.Popen(
            [*self.program, *arguments],
            env=self.environment,
            cwd=self._folder,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                yield process
            finally:
                process.terminate()

    @contextmanager
    def serving(self, *arguments):
        with self.running("start", "--port", "0", *arguments) as process:
            output = ""
            while not (found := re.search(r"is at (http://\S+)/", output)):
                output += _next_line(process)
            yield Server(found[1], process, output)


@cache
def _original(account, book, *, on_postgresql):
    folder = Path(tempfile.mkdtemp(prefix="stockmaniac-original-"))
    atexit.register(shutil.rmtree, folder)
    original = Installation(folder) if on_postgresql else Installation(folder, DATABASE_URL="")
    if book:
        (folder / "book.csv").write_text(book)
        original.prepared(*account).run("import", "--user", account[0], "book.csv")
    elif account:
        original.prepared().run("adduser", *account)
    else:
        original.run("upgrade")
    return original


@cache
def _database_for(folder):
    name = f"test_{secrets.token_hex(8)}"
    postgres.administer(f"CREATE DATABASE {name}")
    atexit.register(postgres.administer, f"DROP DATABASE {name} WITH (FORCE)")
    return postgres.database_url(name)


def _next_line(process):
    line = process.stdout.readline()
    assert line, "the server has stopped"
    return line


def signed_in(url, name, password=PASSWORD):
    """An HTTP session of that user."""
    import requests

    session = requests.Session()
    session.trust_env = False
    session.get(f"{url}/login/")
    form = {
        "login": name,
        "password": password,
        "csrfmiddlewaretoken": session.cookies["csrftoken"],
    }
    assert session.post(f"{url}/login/", form).url == f"{url}/"
    return session
