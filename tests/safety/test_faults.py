"""Real processes that are killed, run out of room or lose their database.

What was acknowledged is there afterwards, nothing is half there, and the message is plain.
"""

import resource
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count

import pytest
import requests

from stockmaniac.safekeeping.failures import cause_of
from tests.safety.steps import (
    Orders,
    but,
    dying,
    notes,
    on_postgresql,
    on_sqlite,
    refusal,
    sql,
    with_a_book,
)
from tests.support import postgres
from tests.support.crowd import wait_until
from tests.support.files import MB, noise, post_file
from tests.support.installation import TEN_X, Installation, signed_in

LOGGING = 'INSERT INTO "ledger_change" '


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    installation = with_a_book(tmp_path_factory.mktemp("faults"))
    yield installation
    assert "All is well" in installation.run("verify").stdout


def test_a_kill_during_an_order_books_nothing_and_sending_it_again_books_it_once(installation):
    with dying(installation, LOGGING).serving() as server:
        orders = Orders(signed_in(server.url, "owner"), server.url)
        with pytest.raises(requests.ConnectionError):
            orders.send(server.url, "cut off")
        assert server.process.wait() == -signal.SIGKILL
    assert "cut off" not in notes(installation)
    with installation.serving() as server:
        orders.book(server.url, "cut off")
        orders.book(server.url, "cut off")
    assert notes(installation).count("cut off") == 1


def test_a_kill_during_an_import_leaves_none_of_it(installation, tmp_path):
    rows = (f"2024-04-01,buy,Other,Y,{quantity},5,imported" for quantity in range(1, 301))
    file = tmp_path / "more.csv"
    file.write_text("\n".join(["date,type,portfolio,symbol,quantity,price,note", *rows]))
    killed = dying(installation, LOGGING).run("import", "--user", "owner", file, check=False)
    assert killed.returncode == -signal.SIGKILL
    assert "imported" not in notes(installation)
    assert sql(installation, "SELECT name FROM ledger_portfolio") == ["Main"]


def test_a_kill_during_an_upload_leaves_no_half_document(installation):
    with dying(installation, 'INSERT INTO "documents_chunk"').serving() as server:
        session = signed_in(server.url, "owner")
        with pytest.raises(requests.ConnectionError):
            post_file(session, server.url, "big", noise(3 * MB))
    assert sql(installation, "SELECT name FROM documents_document") == ["book.csv"]
    assert sql(installation, "SELECT COUNT(*) FROM documents_chunk") == [1]


def test_eight_writers_lose_nothing_to_each_other_a_backup_or_a_kill(installation, tmp_path):
    acknowledged = []

    def write(number):
        url = (first, second)[number % 2].url
        with suppress(requests.RequestException):
            for turn in count():
                orders.book(url, f"writer {number} {turn}")
                acknowledged.append(f"writer {number} {turn}")

    with installation.serving() as first, installation.serving() as second:
        orders = Orders(signed_in(first.url, "owner"), first.url)
        with ThreadPoolExecutor(8) as pool:
            writers = [pool.submit(write, number) for number in range(8)]
            try:
                wait_until(lambda: len(acknowledged) >= 24)
                made = installation.run("backup", tmp_path / "meanwhile.zip")
                assert not any(writer.done() for writer in writers)
            finally:
                first.process.kill()
                second.process.kill()
    assert [writer.result() for writer in writers] == [None] * 8
    stored = [note for note in notes(installation) if note.startswith("writer")]
    assert set(acknowledged) <= set(stored)
    assert len(set(stored)) == len(stored) <= len(acknowledged) + 8
    checked = installation.run("restore", "--dry-run", tmp_path / "meanwhile.zip")
    assert "Warning" not in checked.stdout
    assert made.stdout.partition(" holds ")[2] in checked.stdout


@on_sqlite
def test_a_full_disk_is_named_and_work_goes_on_once_there_is_room(installation, tmp_path):
    unlimited = resource.RLIM_INFINITY
    with installation.serving() as server:
        session = signed_in(server.url, "owner")
        orders = Orders(session, server.url)
        orders.book(server.url, "before")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, unlimited))
        page = orders.send(server.url, "no room")
        assert (page.status_code, "disk may be full" in page.text) == (503, True)
        assert notes(installation)[-1] == "before"
        assert session.get(server.url).ok, "reading needs no room"
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        orders.book(server.url, "no room")
    assert notes(installation)[-2:] == ["before", "no room"]

    (tmp_path / "backup.zip").touch()
    cramped = but(installation)
    cramped.program = ["prlimit", "--fsize=500000", *installation.program]
    assert "full" in refusal(cramped, "backup", tmp_path / "backup.zip")
    assert [(path.name, path.stat().st_size) for path in tmp_path.iterdir()] == [("backup.zip", 0)]


def test_a_locked_database_is_named(tmp_path):
    with (
        closing(sqlite3.connect(tmp_path / "db")) as holder,
        closing(sqlite3.connect(tmp_path / "db", timeout=0)) as waiter,
    ):
        holder.execute("BEGIN IMMEDIATE")
        with pytest.raises(sqlite3.OperationalError) as failure:
            waiter.execute("BEGIN IMMEDIATE")
    assert "busy" in cause_of(failure.value)


@on_postgresql
def test_the_server_outlives_a_restart_of_postgresql(tmp_path):
    with postgres.cluster() as database:
        log = tmp_path / "log"
        installation = Installation(tmp_path, DATABASE_URL=database.url, STOCKMANIAC_LOG=str(log))
        (tmp_path / "book.csv").write_text(TEN_X)
        installation.run("adduser", "owner")
        installation.run("import", "--user", "owner", "book.csv")
        with installation.serving() as server:
            orders = Orders(signed_in(server.url, "owner"), server.url)
            orders.book(server.url, "before")
            database.crash()
            try:
                page = orders.send(server.url, "meanwhile")
                assert (page.status_code, "may be restarting" in page.text) == (503, True)
                assert requests.get(f"{server.url}/healthz").status_code == 503
                assert "may be restarting" in refusal(installation, "verify")
            finally:
                database.start()
            orders.book(server.url, "meanwhile")
            assert all(requests.get(f"{server.url}/healthz").ok for _thread in range(16))
        assert notes(installation) == ["before", "meanwhile"]
    assert "Traceback" not in log.read_text()
