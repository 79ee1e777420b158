"""What the tests of real installations share."""

import sqlite3
import sys
from contextlib import closing
from copy import copy

import pytest
from bs4 import BeautifulSoup

from tests.support import postgres
from tests.support.installation import ROOT, TEN_X, Installation

on_postgresql = pytest.mark.skipif(not postgres.SERVER_URL, reason="it needs TEST_DATABASE_URL")
on_sqlite = pytest.mark.skipif(bool(postgres.SERVER_URL), reason="it is about SQLite's files")


def with_a_book(folder, **environment):
    """The admin "owner", who holds 10 X."""
    return Installation(folder, **environment).prepared("owner", "--admin", book=TEN_X)


def but(installation, **environment):
    """The same data, for a process with other variables."""
    other = copy(installation)
    other.environment = installation.environment | environment
    return other


def dying(installation, statement):
    other = but(installation, KILL_AFTER=statement)
    other.environment["PYTHONPATH"] = f"{ROOT}:{other.environment.get('PYTHONPATH', '')}"
    other.program = [sys.executable, "-m", "tests.safety.dying"]
    return other


def sql(installation, statement):
    """Past StockManiac. Gives the first column."""
    if url := installation.environment["DATABASE_URL"]:
        database = postgres.connect(url)
    else:
        database = sqlite3.connect(installation.data / "stockmaniac.sqlite3", isolation_level=None)
    with closing(database):
        cursor = database.execute(statement)
        return [row[0] for row in cursor.fetchall()] if cursor.description else []


def notes(installation):
    return sql(installation, "SELECT note FROM ledger_transaction WHERE note != '' ORDER BY id")


def refusal(installation, *arguments):
    done = installation.run(*arguments, check=False)
    assert done.returncode == 1, done
    assert "Traceback" not in done.stderr
    return done.stderr


class Orders:
    """Buys one X at a time through the real form. An order's note tells it from the others."""

    def __init__(self, session, url):
        self._session = session
        page = BeautifulSoup(session.get(f"{url}/order_editor/?position=1-1").text, "html.parser")
        form = page.find(id="transaction_form")
        self._path = form["action"]
        fields = form.select(
            "input[name]:not([type=file], [type=radio], [type=checkbox]), [checked]"
        )
        self._fields = {each["name"]: each.get("value", "") for each in fields}
        for each in form.select("select"):
            self._fields[each["name"]] = (each.select_one("[selected]") or each.option)["value"]

    def send(self, url, note):
        order = {"day": "2024-03-05", "quantity": "1", "price": "20", "note": note}
        return self._session.post(url + self._path, self._fields | order, allow_redirects=False)

    def book(self, url, note):
        response = self.send(url, note)
        assert response.status_code == 302, response.text
