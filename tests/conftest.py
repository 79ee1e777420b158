import os
import shutil
from pathlib import Path

import pytest
from django.conf import settings as django_settings
from django_webtest import DjangoTestApp

from stockmaniac.accounts.models import User
from stockmaniac.registry.preferences import Preferences
from stockmaniac.updater.budgets import BUDGETS
from stockmaniac.updater.models import Usage, WorkItem
from stockmaniac.updater.queue import do_next, plan
from stockmaniac.updater.work import kinds_named

pytest.register_assert_rewrite("tests.support")

from tests.support import lean  # noqa: E402
from tests.support.books import Book  # noqa: E402
from tests.support.installation import PASSWORD, ROOT  # noqa: E402
from tests.support.market import StandIn, detour_yfinance  # noqa: E402

SAMPLES = Path(os.environ.get("STOCKMANIAC_SAMPLES", ROOT.parent / "shared"))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The longest goes first. At the end, one worker would wait for it or repeat its crawl."""
    items.sort(key=lambda item: item.path.name != "test_every_page.py")


def lacking(what):
    """Skip, except in CI, where everything must run."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not there")


@pytest.fixture(scope="session", autouse=True)
def _lean(django_test_environment):
    lean.trim()


@pytest.fixture(scope="session")
def samples():
    """Public files and right answers, which keep their owners' licences and so stay outside."""
    if not (SAMPLES / "data").is_dir():
        lacking(f"the sample folder {SAMPLES}")
    return SAMPLES


@pytest.fixture(scope="session", autouse=True)
def stand_in():
    """In place for every test, so that none can reach the real services."""
    server = StandIn()
    detour_yfinance(server.port)
    django_settings.ECB_URL = f"http://127.0.0.1:{server.port}/"
    django_settings.HEADLINES_URL = f"http://127.0.0.1:{server.port}/headline"
    return server


@pytest.fixture
def market(stand_in, settings):
    settings.ALLOW_PRIVATE_URLS = True
    yield stand_in
    stand_in.reset()


@pytest.fixture
def update(market):
    """Do all background work now, whether it is due or not."""

    def do_everything(*names):
        kinds = kinds_named(names)
        Usage.objects.all().delete()
        for budget in BUDGETS:
            Preferences()[budget.per_minute] = 100_000
        for kind in kinds:
            plan(kind)
            WorkItem.objects.filter(kind=kind.name).exclude(due=None).update(
                due="2000-01-01T00:00Z"
            )
        while sum(len(do_next(kind)) for kind in kinds):
            for kind in kinds:
                plan(kind)

    return do_everything


@pytest.fixture
def owner(db):
    return User.objects.add("owner", PASSWORD)


@pytest.fixture
def outsider(db):
    return User.objects.add("outsider", PASSWORD)


@pytest.fixture
def admin(db):
    return User.objects.add("admin", PASSWORD, admin=True)


@pytest.fixture
def book(owner):
    return Book(owner)


@pytest.fixture
def django_app_factory(settings):
    """In place of django-webtest's two, whose changes to the settings can outlast a test."""
    settings.DEBUG_PROPAGATE_EXCEPTIONS = True
    return DjangoTestApp


@pytest.fixture
def django_app(django_app_factory):
    return django_app_factory()


@pytest.fixture
def visit(django_app_factory):
    """Gives a WebTest client that has signed in through the real form."""

    def sign_in(user):
        client = django_app_factory()
        form = client.get("/login/").forms["item_login"]
        form["login"], form["password"] = user.username, PASSWORD
        assert form.submit().status_int == 302
        return client

    return sign_in


@pytest.fixture
def app(visit, owner):
    return visit(owner)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not program:
        lacking("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
