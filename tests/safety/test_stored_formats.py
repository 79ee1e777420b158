"""What each release has stored opens whole, and moves between SQLite and PostgreSQL."""

import json
import re
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest
from webtest import TestApp as Client

from stockmaniac.documents import content
from stockmaniac.documents.finding import reachable
from tests.access.steps import code_for, try_login
from tests.safety.steps import on_postgresql, on_sqlite, sql
from tests.safety.storing import COMMENT, DOCUMENT, HEADLINE, SECOND_FACTOR, STORED, TOKEN
from tests.support.books import command, has
from tests.support.installation import Installation
from tests.support.pages import send

DAY = "2024-12-30"
each_release = pytest.mark.parametrize("stored", sorted(STORED.iterdir()), ids=lambda p: p.name)


def check_figures(report):
    ocx, us = sorted(report["positions"], key=lambda position: position["symbol"])
    # 205 bought what became 20 shares, and 4 of them were sold for 60.
    has(ocx, quantity="16", cost="164.00", realized="19.00", income="8.00", value="200.00")
    has(us, quantity="4.123456789012345678", cost="80.00", value="123.70")


def check_installation(installation):
    assert "2 accounts, 6 transactions, 2 documents" in installation.run("verify").stdout
    report = installation.run("report", "holdings", "--user", "owner", "--to", DAY, "--json")
    check_figures(json.loads(report.stdout))
    with installation.serving() as server:
        client = Client(server.url, {"HTTP_HOST": server.url.removeprefix("http://")})
        assert "Main" in client.get(
            "/api/v1/portfolios", headers={"Authorization": f"Bearer {TOKEN}"}
        )
        send(try_login(client, "owner"), "item_login", code=code_for(SECOND_FACTOR))
        assert client.get("/documents/2/file/").body == DOCUMENT
        assert "<strong>dividend</strong>" in client.get("/comments/?position=1-1")
        assert HEADLINE.split()[-1] in client.get("/news/?q=harvests&show=all")


def tables(backup, folder):
    """Every row, with JSON parsed, and the ids that have been given out."""
    with ZipFile(backup) as archive:
        path = archive.extract("stockmaniac.sqlite3", folder)
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = lambda cursor, row: {
            name: json.loads(value) if str(value)[:2] == '{"' else value
            for (name, *_), value in zip(cursor.description, row, strict=True)
        }
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        found = {
            name: database.execute(f"SELECT * FROM {name} ORDER BY 1").fetchall()
            for name in (row["name"] for row in names)
            if not re.match("news_search|django_migrations|cache", name)
        }
    found["sqlite_sequence"] = [
        row for row in found["sqlite_sequence"] if "ledger" in row["name"] and row["seq"]
    ]
    return found


@each_release
def test_its_backup_is_restored(stored, tmp_path):
    installation = Installation(tmp_path)
    installation.run("restore", stored / "backup.zip")
    check_installation(installation)


@on_sqlite
@each_release
def test_its_database_opens(stored, tmp_path):
    installation = Installation(tmp_path)
    with ZipFile(stored / "backup.zip") as archive:
        archive.extract("stockmaniac.sqlite3", installation.data)
    check_installation(installation)


@each_release
def test_its_export_opens(stored, book, app):
    command("import", "--user", "owner", stored / "export.zip")
    check_figures(book.holdings(DAY))
    assert b"".join(content.read(reachable(book.scope).get(name="März.txt"))) == DOCUMENT
    assert COMMENT.partition("*")[0] in app.get(f"/comments/?{book.position('OCX')}")


@on_postgresql
def test_every_row_and_every_used_id_survives_the_way_to_postgresql_and_back(tmp_path):
    here, there = Installation(tmp_path / "here", DATABASE_URL=""), Installation(tmp_path)
    (tmp_path / "here").mkdir()
    with here.serving("--demo"):  # which has data of every plugin
        pass
    here.data /= "stockmaniac-demo"
    here.environment["STOCKMANIAC_DATA"] = str(here.data)
    sql(here, "UPDATE sqlite_sequence SET seq = 5000 WHERE name = 'ledger_security'")
    here.run("backup", tmp_path / "out.zip")
    there.run("restore", tmp_path / "out.zip")
    there.run("backup", tmp_path / "back.zip")
    assert tables(tmp_path / "back.zip", tmp_path) == tables(tmp_path / "out.zip", tmp_path)
    assert sql(there, "SELECT nextval('ledger_security_id_seq')") == [5001]
