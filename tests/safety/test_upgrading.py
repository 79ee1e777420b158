"""A plugin that brings migrations stands in for the next release."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.safety.steps import but, dying, refusal, sql, with_a_book

FILES = {
    "later-1.dist-info/METADATA": "Name: later",
    "later-1.dist-info/entry_points.txt": "[stockmaniac.plugins]\nlater = later",
    "later/__init__.py": "",
    "later/apps.py": """
from stockmaniac.registry.contract import Hidden, PluginApp
class Later(PluginApp):
    name, plugins = "later", [Hidden("later", "Later")]
""",
    "later/migrations/__init__.py": "",
    "later/migrations/0001_first.py": """
from django.db import migrations
class Migration(migrations.Migration):
    operations = [migrations.RunSQL(["UPDATE accounts_user SET email = email || 'once'"])]
""",
    "later/migrations/0002_second.py": """
from django.db import migrations
class Migration(migrations.Migration):
    dependencies = [("later", "0001_first")]
    operations = [migrations.RunSQL(["CREATE TABLE later_table (x int)"])]
""",
}


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return with_a_book(tmp_path_factory.mktemp("upgrading"))


def test_an_upgrade_is_backed_up_first_and_done_once_and_whole(old, tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    new = but(old, PYTHONPATH=str(tmp_path))

    nowhere = but(new, STOCKMANIAC_BACKUPS=str(tmp_path / "later/apps.py"))
    assert "could not be backed up first" in refusal(nowhere, "upgrade")
    killed = dying(new, "CREATE TABLE later_table").run("upgrade", check=False)
    assert killed.returncode == -signal.SIGKILL
    assert sql(old, "SELECT email FROM accounts_user") == [""]

    with ThreadPoolExecutor() as pool:
        said = [done.stderr for done in pool.map(new.run, ["upgrade", "verify"])]
    (notice,) = filter(None, said)
    assert sql(old, "SELECT email FROM accounts_user") == ["once"]

    old.run("restore", "--overwrite", notice.split()[-1])
    assert sql(old, "SELECT email FROM accounts_user") == [""]


def test_data_from_a_newer_version_is_refused(old):
    sql(old, "INSERT INTO django_migrations VALUES (9999, 'ledger', '9999_next', '2030-01-01')")
    try:
        assert "newer version" in refusal(old, "adduser", "second")
    finally:
        sql(old, "DELETE FROM django_migrations WHERE id = 9999")
    assert sql(old, "SELECT username FROM accounts_user") == ["owner"]
