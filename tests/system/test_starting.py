"""Real processes, from an empty folder."""

import stat
import sys

import requests

from tests.support.installation import TEN_X, Installation, signed_in


def test_the_first_start_prepares_a_private_folder_and_later_ones_keep_the_login(tmp_path):
    installation = Installation(tmp_path)
    with installation.serving() as server:
        assert "Create the first account" in requests.get(server.first_admin_link).text
        assert requests.get(f"{server.url}/healthz").text == "ok\n"
        assert "There is no such page" in requests.get(f"{server.url}/nowhere").text
        taken = installation.run("start", "--port", server.url.rpartition(":")[2], check=False)
        assert taken.returncode
        assert "Cannot listen" in taken.stderr
        installation.run("adduser", "first")
        session = signed_in(server.url, "first")
    assert server.process.returncode == 0
    if sys.platform != "win32":
        for path in (installation.data, *installation.data.iterdir()):
            assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path
    with installation.serving() as server:
        assert "Your first portfolio" in session.get(server.url).text


def test_the_server_shows_at_once_what_another_process_wrote(tmp_path):
    installation = Installation(tmp_path).prepared("owner")
    with installation.serving() as server:
        session = signed_in(server.url, "owner")
        for amount, total in ((1000, "1,000.00"), (234, "1,234.00")):
            (tmp_path / "a.csv").write_text(f"date,type,amount\n2024-03-04,deposit,{amount}")
            installation.run("import", "--user", "owner", "a.csv")
            assert total in session.get(server.url).text


def test_the_demo_keeps_to_a_folder_of_its_own(tmp_path):
    installation = Installation(tmp_path)
    with installation.serving("--demo") as server:
        assert "Retirement plan" in signed_in(server.url, "demo", "demo").get(server.url).text
    assert [path.name for path in installation.data.iterdir()] == ["stockmaniac-demo"]


def test_a_broken_plugin_of_another_package_stops_the_start_by_name(tmp_path):
    (tmp_path / "faulty").mkdir()
    (tmp_path / "faulty/apps.py").write_text(
        "from stockmaniac.registry.contract import Editor\nEditor()"
    )
    (tmp_path / "faulty-1.dist-info").mkdir()
    (tmp_path / "faulty-1.dist-info/METADATA").write_text("Name: faulty")
    (tmp_path / "faulty-1.dist-info/entry_points.txt").write_text(
        "[stockmaniac.plugins]\nfaulty = faulty"
    )
    done = Installation(tmp_path, PYTHONPATH=str(tmp_path)).run("start", check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("The plugin faulty is broken: TypeError")


def test_an_unusable_data_folder_is_named(tmp_path):
    (tmp_path / "data").write_text("a file")
    assert "data folder" in Installation(tmp_path).run("adduser", "x", check=False).stderr


def test_an_export_from_a_cold_process_imports_into_another_account(tmp_path):
    installation = Installation(tmp_path).prepared("owner", book=TEN_X)
    installation.run("adduser", "second")
    installation.run("export", "--user", "owner", "all.zip")
    installation.run("import", "--user", "second", "all.zip")
    assert "200.00" in installation.run("report", "holdings", "--user", "second").stdout
