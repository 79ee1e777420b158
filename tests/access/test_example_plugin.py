"""The plugin that the guide builds, added to a running installation's accounts by entry point."""

import re
import tomllib

import pytest
from webtest import TestApp as Client

from tests.access.steps import confirmed, try_login
from tests.support.installation import ROOT, Installation
from tests.support.pages import send, text

EXAMPLE = ROOT / "docs" / "example_plugin"


def installed(folder):
    """The path on which Python finds the package, with the metadata that pip would write."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    (metadata := folder / "stockmaniac_goal-1.0.dist-info").mkdir(parents=True)
    (metadata / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    with (metadata / "entry_points.txt").open("w") as file:
        for group, points in project["entry-points"].items():
            print(f"[{group}]", *(f"{k} = {v}" for k, v in points.items()), sep="\n", file=file)
    (folder / "stockmaniac_goal").symlink_to(EXAMPLE / "stockmaniac_goal")
    return str(folder)


def test_it_gets_its_bar_entry_its_acl_switch_and_its_settings(tmp_path):
    installation = Installation(tmp_path).prepared("member")
    installation.run("adduser", "boss", "--admin")
    installation.environment["PYTHONPATH"] = installed(tmp_path / "packages")
    with installation.serving() as server:
        host = {"HTTP_HOST": server.url.removeprefix("http://")}
        boss, member = Client(server.url, host), Client(server.url, host)
        assert "Savings goal" not in try_login(member, "member").text
        assert "may not use “Savings goal”" in member.get("/goal/", status=403).text
        assert "Savings goal" in text(try_login(boss, "boss").html.find(id="new_plugins"))

        grid = confirmed(boss.get("/user_manager/grants/"))
        send(grid, "new_plugins_form", "grant_to_all")
        assert not boss.get("/").html.find(id="new_plugins")
        send(member.get("/settings/"), "settings_goal.target", **{"goal.target": 2500})
        page = member.get("/").click("Savings goal")
        assert text(page.html.select_one("#plugin_goal dl")) == "Goal 2,500.00 EUR Reached 0.00%"

        send(grid, "grants_form", "remove", tick=["*:goal"])
        member.get("/goal/", status=403)
        assert not boss.get("/").html.find(id="new_plugins")


@pytest.mark.parametrize(
    "name", ["pyproject.toml", "apps.py", "urls.py", "views.py", "progress.html"]
)
def test_the_guide_shows_the_real_files(name):
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs" / "plugins.md").read_text(), re.DOTALL)
    assert next(EXAMPLE.rglob(name)).read_text() in blocks
