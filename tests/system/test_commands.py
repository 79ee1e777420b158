"""Each command in a process of its own, where no test's transaction or import can hide a fault."""

import json
import re
import shutil
import sys
from datetime import date

import pytest
from django.core.management import get_commands

from stockmaniac import __version__
from tests.support.installation import ROOT, Installation

BOOK = """\
date,type,portfolio,symbol,quantity,price
2024-03-04,buy,Main,X,10,20
2024-05-06,sell,Main,X,4,25
"""


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("commands")).prepared("owner", book=BOOK)


def test_some_test_starts_each_command():
    ours = {name for name, app in get_commands().items() if app.startswith("stockmaniac.")}
    tests = "".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    started = set(re.findall(r'\.run\(\s*"(\w+)"', tests))
    assert ours - started == {"fill_demo"}  # which `start --demo` calls


def test_the_reports_of_performance_and_gains(installation):
    period = "--user", "owner", "--from", "2024-01-01", "--to", "2024-12-31"
    performance = json.loads(installation.run("report", "performance", *period, "--json").stdout)
    assert (performance["realized"], performance["gain"]) == ("20.00", "50.00")
    assert "20.00" in installation.run("report", "gains", *period).stdout


def test_update_does_all_that_is_due(tmp_path, market):
    market.rates = {date(2024, 3, 4): {"USD": 1.25}}
    assert "rates: 1 done" in Installation(tmp_path, market.port).prepared().run("update").stdout


def test_roles_are_granted_only_on_postgresql(tmp_path):
    done = (
        Installation(tmp_path, DATABASE_URL="")
        .prepared()
        .run("grant_updater", "updater", check=False)
    )
    assert (done.returncode, done.stderr) == (1, "Only PostgreSQL has roles. Set DATABASE_URL.\n")


def test_help_and_the_version(installation):
    assert "--overwrite" in installation.run("help", "restore").stdout
    assert installation.run("--version").stdout == f"{__version__}\n"


def test_update_translations_adds_a_new_string_to_each_language(tmp_path):
    for folder in ("stockmaniac", "plugins", "themes", "locale"):
        shutil.copytree(ROOT / folder, tmp_path / folder, symlinks=True)
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates/new.html").write_text('{% translate "Never said before" %}')
    checkout = Installation(
        tmp_path, program=[sys.executable, shutil.copy(ROOT / "manage.py", tmp_path)]
    )
    checkout.run("update_translations")
    for language in ("de", "fr", "es"):
        written = (tmp_path / f"locale/{language}/LC_MESSAGES/django.po").read_text("utf-8")
        assert 'msgid "Never said before"\nmsgstr ""' in written


def test_a_name_that_the_terminal_cannot_show_does_not_fail_an_import(tmp_path):
    installation = Installation(tmp_path, PYTHONIOENCODING="ascii").prepared("owner")
    (tmp_path / "a.csv").write_bytes(
        "date,type,portfolio,amount\n2024-01-02,deposit,Zoë,5".encode()
    )
    assert "New portfolio Zo\\xeb" in installation.run("import", "--user", "owner", "a.csv").stdout
