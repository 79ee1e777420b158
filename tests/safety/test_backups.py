"""A backup is tested by restoring it."""

import io
import json
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest
import time_machine
from django.core.management import CommandError

from stockmaniac.safekeeping import daily
from stockmaniac.safekeeping.failures import SafekeepingError
from stockmaniac.updater.queue import do_next, plan
from tests.safety.steps import Orders, but, notes, refusal, sql, with_a_book
from tests.support.books import command
from tests.support.crowd import wait_until
from tests.support.installation import Installation, signed_in
from tests.support.pages import send, text


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    return with_a_book(tmp_path_factory.mktemp("backups"))


@pytest.fixture(scope="module")
def backup(installation):
    installation.run("backup", path := installation.data.parent / "backup.zip")
    return path


def test_a_running_server_backs_up_by_itself_and_shows_a_restore_at_once(installation, backup):
    with but(installation, STOCKMANIAC_BACKUPS_KEPT="7").serving() as server:
        wait_until(lambda: list(installation.data.glob("backups/daily-*.zip")))
        session = signed_in(server.url, "owner")
        Orders(session, server.url).book(server.url, "later")
        assert "220.00" in session.get(server.url).text
        assert "--overwrite" in refusal(installation, "restore", backup)
        assert notes(installation) == ["later"]

        installation.run("restore", "--overwrite", backup)
        page = signed_in(server.url, "owner").get(server.url).text
        assert "200.00" in page
        assert "220.00" not in page
    (replaced,) = installation.data.glob("backups/before-restore-*.zip")
    assert "2 transactions" in installation.run("restore", "--dry-run", replaced).stdout


def test_a_ruined_database_is_named_and_a_restore_sets_it_aside(backup, tmp_path):
    ruined = Installation(tmp_path, DATABASE_URL="")
    ruined.data.mkdir()
    (ruined.data / "stockmaniac.sqlite3").write_text("ruined" * 1000)
    assert "The database is damaged" in refusal(ruined, "verify")
    ruined.run("restore", "--overwrite", backup)
    assert sql(ruined, "SELECT quantity FROM ledger_transaction") == ["10"]
    assert next(ruined.data.glob("damaged-*/stockmaniac.sqlite3")).read_text() == "ruined" * 1000


def zipped(**members):
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "."), content)
    return file.getvalue()


def changed(backup, folder, statement):
    with ZipFile(backup) as archive:
        archive.extractall(folder)
    with closing(sqlite3.connect(folder / "stockmaniac.sqlite3")) as database, database:
        database.execute(statement)
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name in ("backup.json", "stockmaniac.sqlite3"):
            archive.write(folder / name, name)
    return file.getvalue()


def test_a_bad_file_is_refused_with_the_cause(backup, owner, tmp_path):
    whole, path = backup.read_bytes(), tmp_path / "bad.zip"
    flipped = bytearray(whole)
    flipped[len(whole) // 2] ^= 1
    newer = "INSERT INTO django_migrations VALUES (9999, 'ledger', '9999_next', '2030-01-01')"
    for content, cause in (
        (b"", "no backup"),
        (whole[:-1000], "cut short"),
        (flipped, "damaged"),
        (zipped(transactions_csv=""), "use `import`"),
        (zipped(backup_json=json.dumps({"format": 2, "version": "9"})), "newer version"),
        (changed(backup, tmp_path, newer), "newer version"),
        (changed(backup, tmp_path, "DELETE FROM ledger_portfolio"), "points at a row"),
    ):
        path.write_bytes(content)
        with pytest.raises(SafekeepingError, match=cause):
            command("restore", "--overwrite", path)
    owner.refresh_from_db()


def test_a_backup_replaces_no_other_file(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(CommandError, match="is no backup"):
        command("backup", tmp_path / "notes")


@pytest.mark.django_db(transaction=True)
def test_the_admin_sees_a_failure_and_then_the_rotation(visit, admin, update, settings, tmp_path):
    settings.BACKUPS_KEPT, settings.BACKUPS_DIR = 2, tmp_path / "backups"
    settings.BACKUPS_DIR.write_text("a file is in the way")
    update("backup")
    app = visit(admin)
    page = app.get("/").click("The daily backup has failed")
    assert "File exists" in text(page.html.select_one(".card .error"))

    settings.BACKUPS_DIR.unlink()
    settings.BACKUPS_DIR.mkdir()
    for name in ("daily-2020-01-01-000000.zip", "daily-2020-01-02-000000.zip", "daily-mine.zip"):
        (settings.BACKUPS_DIR / name).touch()
    assert "is being made" in send(page, "backup_form").follow()
    with time_machine.travel("2030-05-06 07:08:09+00:00", tick=False):
        update("backup")
    kept = ["daily-2030-05-06-070809.zip", "daily-2020-01-02-000000.zip"]
    assert {path.name for path in settings.BACKUPS_DIR.iterdir()} == {*kept, "daily-mine.zip"}
    page = app.get("/user_manager/backups/")
    assert all(name in page for name in kept)
    assert "Last backup 6 May 2030, 07:08" in text(page.html.select_one(".deeds"))
    assert "backup has failed" not in app.get("/")


@pytest.mark.django_db(transaction=True)
def test_extra_backups_cost_no_earlier_day(admin, update, settings, tmp_path):
    settings.BACKUPS_KEPT, settings.BACKUPS_DIR = 3, tmp_path
    for day in (3, 4, 5):
        (tmp_path / f"daily-2030-05-0{day}-070000.zip").touch()
    for hour in range(10, 16):
        with time_machine.travel(f"2030-05-06 {hour}:00+00:00", tick=False):
            update("backup")
    kept = sorted(path.name.removeprefix("daily-2030-05-")[:5] for path in tmp_path.iterdir())
    assert kept == ["04-07", "05-07", "06-10", "06-13", "06-14", "06-15"]


@pytest.mark.django_db(transaction=True)
def test_the_page_and_the_schedule_go_by_the_folder(visit, admin, update, settings, tmp_path):
    def does_work():
        plan(daily.WORK)
        return bool(do_next(daily.WORK))

    settings.BACKUPS_KEPT, settings.BACKUPS_DIR = 7, tmp_path / "old"
    assert [does_work(), does_work()] == [True, False]
    settings.BACKUPS_DIR = tmp_path / "new"
    assert "None is in the folder" in visit(admin).get("/user_manager/backups/")
    assert [does_work(), does_work()] == [True, False]
    assert len(list(settings.BACKUPS_DIR.iterdir())) == 1


def test_a_mistyped_folder_is_named_and_not_created(backup, tmp_path):
    nowhere, before = Installation(tmp_path, DATABASE_URL=""), backup.read_bytes()
    for arguments in (["backup", backup], ["verify"], ["update"], ["export", "--user=x", "x.zip"]):
        assert f"no installation in the folder {nowhere.data}" in refusal(nowhere, *arguments)
    assert not list(tmp_path.iterdir())
    assert "has no account" in refusal(nowhere.prepared(), "backup", backup)
    assert backup.read_bytes() == before
